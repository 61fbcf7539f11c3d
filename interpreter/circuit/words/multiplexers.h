#pragma once

#include "base/deadline.h"
#include "interpreter/circuit/ground_game.h"

namespace ludex::circuit {

// Rules copy facts by the move: "a rook lands here if the move is from that square, and a rook stood there".
// Each square then has a multiplexer over the squares that a rook might come from. Those that no move sets at
// odds can be one multiplexer, "a rook moves", of which each square takes the result if the move ends there.
//
// Returns the game with its next state rewritten so. It is the same wherever each role makes one move.
GroundGame with_shared_multiplexers(GroundGame game, WorkMeter& meter);

}  // namespace ludex::circuit
