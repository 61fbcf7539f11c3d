#pragma once

#include <vector>

#include "interpreter/circuit/ground_game.h"
#include "interpreter/game.h"

namespace ludex::circuit {

// Some fluents, each with whether it holds.
using ControlCase = std::vector<std::pair<Slot, bool>>;

// The cases of the few facts that most moves depend on, such as whose turn it is and the phase. There is at
// least one, and all have the same fluents. A state may fit none of them.
std::vector<ControlCase> control_cases(const GroundGame& game, const GameTraits& traits);

}  // namespace ludex::circuit
