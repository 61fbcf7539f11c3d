#pragma once

#include <map>
#include <set>

#include "ui/scene/scene.h"
#include "ui/terminal/text.h"

namespace ludex::terminal {

// Gives each kind of piece a short mark that tells it apart without colour, and keeps it for the whole match.
class Legend {
 public:
  std::string mark(const scene::Piece& piece);
  // A line for the marks that were asked for since the last call, unless they speak for themselves.
  std::string take_key(const Style& style);

 private:
  using Kind = std::pair<std::string, std::string>;  // a name and a colour

  std::map<Kind, std::string> marks_;
  std::set<std::string> taken_;
  std::set<Kind> used_;
};

}  // namespace ludex::terminal
