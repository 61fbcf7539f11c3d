#pragma once

#include <memory>

#include "interpreter/circuit/ground_game.h"
#include "interpreter/game.h"
#include "interpreter/native/backend.h"

namespace ludex::native {

// The engine that runs the game's circuit as vector code, with a different game in each bit.
// Throws LimitError when the meter's allowance runs out.
std::shared_ptr<const Game> make_circuit_game(const circuit::GroundGame& game,
                                              std::shared_ptr<const Game> twin, const Backend& backend,
                                              WorkMeter& meter);

}  // namespace ludex::native
