#pragma once

#include <map>
#include <set>

#include "app/play/text.h"
#include "arena/view/scene.h"

namespace ludex::app::play {

// Gives each kind of piece a short mark that tells it apart without colour, and keeps it for the whole match.
class Legend {
 public:
  std::string mark(const view::Piece& piece);
  // A line for the marks that were asked for since the last call, unless they speak for themselves.
  std::string take_key(const Style& style);

 private:
  using Kind = std::pair<std::string, std::string>;  // a name and a colour

  std::map<Kind, std::string> marks_;
  std::set<std::string> taken_;
  std::set<Kind> used_;
};

}  // namespace ludex::app::play
