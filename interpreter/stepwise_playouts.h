#pragma once

#include "interpreter/game.h"

namespace ludex {

// Plays any plan on any machine, through its inspect_all and advance_all.
PlayoutResults play_out_stepwise(StateMachine& machine, States starts, const PlayoutPlan& plan,
                                 Random& random);

// Puts the heuristic in the endings of playouts that were cut off, each at its state.
void estimate_endings(StateMachine& machine, const std::vector<State>& states,
                      const std::vector<std::uint64_t>& playouts, PlayoutResults& results);

}  // namespace ludex
