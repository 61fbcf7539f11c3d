#pragma once

#include <vector>

#include "authoring/explain/solver.h"

namespace ludex::explain {

// How far a rule gets when its conditions are tried in the author's order.
struct Attempt {
  std::vector<const gdl::Literal*> met;
  const gdl::Literal* failed = nullptr;  // null if all are met
  Bindings bindings;                     // values that get this far; none get further
};

Attempt attempt(const gdl::Rule& rule, const Bindings& given, GoalSolver& solver);

}  // namespace ludex::explain
