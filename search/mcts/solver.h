#pragma once

#include "interpreter/game.h"
#include "search/mcts/tree.h"

namespace ludex::mcts {

// Carries the goals of a terminal node up towards the root for as long as they settle a node: one where a
// single player decides, and has a move that gets it 100 or no move left unproved (Winands, Bjornsson and
// Saito, 2008).
void propagate_proof(const Node& terminal, const Node& root, const Game& game);

}  // namespace ludex::mcts
