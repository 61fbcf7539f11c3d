#pragma once

#include <vector>

#include "gdl/infix/state/call_chains.h"

namespace ludex::gdl::infix {

// Makes += and -= add up within a step. Each was lowered as "the old value plus the amount", which is right
// and far cheaper than a sum if the rules prove that the var gets at most one in a step. For any other var
// this replaces those rules by StateVariable::increments, and notes why. It also makes := beside an increment
// a fault. `actors` has the relation of each phase. Call it after the roles and sentences, and before
// lower_state.
void lower_increments(const std::vector<EffectRule>& operations, const std::vector<RelationId>& actors,
                      Context& context);

}  // namespace ludex::gdl::infix
