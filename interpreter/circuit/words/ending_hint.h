#pragma once

#include "interpreter/circuit/ground_game.h"
#include "interpreter/circuit/words/control.h"

namespace ludex::circuit {

// A game that ends when nobody can move is not over while the mover can, whatever the others could do.
// Returns a signal that holds in all terminal states of the case, and leaves out such costly tests as listing
// the moves mostly settles. Where there are none it is `terminal` itself.
Signal ending_hint(GroundGame& game, const ControlCase& control, WorkMeter& meter);

}  // namespace ludex::circuit
