#pragma once

#include <map>

#include "interpreter/game.h"
#include "search/net/chains/board.h"

namespace ludex::train {

// The constants in a term's arguments, at any depth.
using Leaves = std::vector<Term>;
Leaves leaves_of(const TermStore& terms, std::span<const Term> arguments);

// A board with no stones or moves yet.
struct BoardGraph {
  std::map<Leaves, net::StoneBoard::Cell> cells;
  net::StoneBoard board;
};

// From each fixed relation of the rules that links cells into a board with corners, and sides between them.
std::vector<BoardGraph> board_graphs(const GameTraits& game);

}  // namespace ludex::train
