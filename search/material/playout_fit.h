#pragma once

#include <span>

#include "interpreter/game.h"

namespace ludex::material {

// The correlation between a measure and the lead in random playouts, over these states and every player. The
// measure has a value for each state and then each role.
double fit_to_playouts(StateMachine& machine, States states, std::span<const double> measure,
                       std::uint64_t playouts, Random& random);

// How many playouts of each state take about a tenth of a second in all, if together they have this many
// steps.
std::uint64_t affordable_playouts(const Game& game, double steps);

}  // namespace ludex::material
