#pragma once

#include "interpreter/relational/evaluator.h"

namespace ludex::relational {

// Throws faults::Placed<LimitError> if the relation gives starting facts, and one of its rules plainly gives
// every combination of domains that are too large. Deriving them up to the limit would take seconds and a
// gigabyte. The relations beneath it must have been listed.
void refuse_huge_start(gdl::RelationId relation, const Database& database);

// Fills in the initial state and the facts that set-ups might add to it. Throws faults::Placed<RuleFault> if
// a var starts outside its domain or with two values.
void derive_initial_state(QueryEvaluator& evaluator, GameTraits& traits);

}  // namespace ludex::relational
