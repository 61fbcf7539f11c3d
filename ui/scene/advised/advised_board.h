#pragma once

#include <map>
#include <optional>

#include "ui/scene/advised/advice.h"
#include "ui/scene/advised/graph_layout.h"
#include "ui/scene/scene.h"

namespace ludex::scene {

// The board that advice describes, still empty.
struct AdvisedBoard {
  Board board;
  std::map<Term, std::size_t> cells;  // by their names
};

// Laying a graph out takes a while, and its shape seldom changes.
using LayoutCache = std::map<std::pair<std::size_t, Links>, Points>;

AdvisedBoard build_board(DisplayAdvice& advice, std::optional<Role> viewer, LayoutCache& layouts);

}  // namespace ludex::scene
