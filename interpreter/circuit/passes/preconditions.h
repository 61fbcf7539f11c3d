#pragma once

#include "base/deadline.h"
#include "interpreter/circuit/ground_game.h"

namespace ludex::circuit {

// A move that is made was legal, so its effects need not test again what `legal` has, such as the phase.
// This rewrites the game's next state and faults.
void drop_tested_preconditions(GroundGame& game, WorkMeter& meter);

}  // namespace ludex::circuit
