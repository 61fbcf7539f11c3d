#pragma once

#include <memory>

#include "interpreter/game.h"
#include "interpreter/native/compiled_rules.h"

namespace ludex::native {

// The engine that runs the game's circuit as vector code, with a different game in each bit.
// `twin` is the same game on the relational engine, which serves for advice that is too large for a circuit.
// Throws LimitError when the meter's allowance runs out.
std::shared_ptr<const Game> make_circuit_game(Compilation compilation, std::shared_ptr<const Game> twin,
                                              WorkMeter& meter);

}  // namespace ludex::native
