#pragma once

#include <vector>

#include "interpreter/circuit/passes/exclusions.h"
#include "interpreter/circuit/steps/move_table.h"
#include "interpreter/circuit/steps/rollout_policy.h"

namespace ludex::circuit {

// One phase's logic, for laying out its draws.
struct DrawnStep {
  const GroundGame& game;
  const TermStore& terms;
  Circuit& circuit;
  const std::vector<Options>& roles;
  const Signals& after_moves;  // all that is worked out from the moves
};

// A table for each role that has more than one possible move, or for several roles that take turns. Each has
// the layout that takes the fewest gates, among all ways to divide the moves' arguments between rows and
// columns. Without `exclusions`, nothing is shared.
std::vector<MoveTable> lay_out_draws(const DrawnStep& step, Exclusions* exclusions,
                                     const Optimiser& optimiser);

}  // namespace ludex::circuit
