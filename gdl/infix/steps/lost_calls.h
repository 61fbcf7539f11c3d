#pragma once

#include <vector>

#include "gdl/infix/state/call_chains.h"

namespace ludex::gdl::infix {

// Equal calls in one step start one sequence, and change a list once. Where that would lose a draw, an item
// or an increment, this makes the second call a fault. It adds nothing for calls that the rules prove to be
// alone. `actors` has the relation of each phase.
void forbid_lost_calls(const std::vector<EffectRule>& operations, const std::vector<RelationId>& actors,
                       Context& context);

}  // namespace ludex::gdl::infix
