#pragma once

#include <optional>

#include "interpreter/circuit/ground_game.h"
#include "interpreter/game.h"

namespace ludex::circuit {

// What the two players' goals add up to in every terminal state that a step can reach, if a SAT solver shows
// that within a fixed allowance of work. A state in which a player has no goal or several is a fault of the
// rules, and no end of the game.
std::optional<int> prove_constant_sum(const GroundGame& game, const GameTraits& traits);

}  // namespace ludex::circuit
