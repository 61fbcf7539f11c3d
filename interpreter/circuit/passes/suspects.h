#pragma once

#include <vector>

#include "interpreter/circuit/ground_game.h"
#include "interpreter/game.h"

namespace ludex::circuit {

// Disjoint sets of fluents of which no two held together in some random games, such as the contents of a
// square. A set is the facts of one functor that agree in some of their arguments.
std::vector<std::vector<Slot>> suspect_exclusive_sets(const GroundGame& game, const Netlist& step,
                                                      const GameTraits& traits, WorkMeter& meter);

}  // namespace ludex::circuit
