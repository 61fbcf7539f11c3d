#pragma once

#include <map>
#include <optional>

#include "arena/view/advice.h"
#include "arena/view/graph_layout.h"
#include "arena/view/scene.h"

namespace ludex::view {

// The board that advice describes, still empty.
struct AdvisedBoard {
  Board board;
  std::map<Term, std::size_t> cells;  // by their names
};

// Laying a graph out takes a while, and its shape seldom changes.
using LayoutCache = std::map<std::pair<std::size_t, Links>, Points>;

AdvisedBoard build_board(Advice& advice, std::optional<Role> viewer, LayoutCache& layouts);

}  // namespace ludex::view
