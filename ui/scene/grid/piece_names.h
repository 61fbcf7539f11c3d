#pragma once

#include <map>
#include <string>
#include <vector>

#include "ui/scene/advised/advice.h"
#include "ui/scene/grid/grids.h"
#include "ui/scene/scene.h"

namespace ludex::scene {

// Works out a piece from the names that rule files commonly give to one.
class PieceNames {
 public:
  PieceNames(const DisplayAdvice& advice, const std::vector<std::string>& colours_of_roles);

  [[nodiscard]] Piece piece_for(Term family, const std::vector<Term>& values, const GridStyle& style) const;

 private:
  std::string take_colour(std::string& name, const GridStyle& style) const;

  const TermStore& terms_;
  std::vector<std::pair<std::string, std::string>> roles_;  // names and colours
  // They tell apart the pieces that are nobody's.
  std::vector<std::string> spare_colours_ = {"green", "yellow", "purple", "orange",
                                             "teal",  "pink",   "brown",  "grey"};
};

}  // namespace ludex::scene
