#pragma once

#include <map>
#include <utility>

#include "authoring/explain/solver.h"

namespace ludex::explain {

// Picks an instance for each tuple that holds, so that following them never leads round in a circle.
// It is valid while the solver's state and moves stay the same.
class Proofs {
 public:
  explicit Proofs(GoalSolver& solver) : solver_(solver) {}

  // The tuple must hold, and be of a relation that has rules.
  const Instance& of(gdl::RelationId relation, const Tuple& tuple);

 private:
  using Goal = std::pair<gdl::RelationId, Tuple>;
  class RecursiveSearch;

  GoalSolver& solver_;
  std::map<Goal, Instance> chosen_;
};

}  // namespace ludex::explain
