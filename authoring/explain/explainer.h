#pragma once

#include <vector>

#include "authoring/explain/explanation.h"
#include "authoring/explain/solver.h"

namespace ludex::explain {

// In the solver's state: a derivation of the atom, or else each rule that could give it with the condition
// that failed. The front end's machinery is seen through, so that only what the author wrote is shown.
std::vector<Explanation> explain(const Atom& atom, GoalSolver& solver, const Depths& depths);

}  // namespace ludex::explain
