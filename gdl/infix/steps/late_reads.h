#pragma once

#include <vector>

#include "gdl/infix/state/call_chains.h"

namespace ludex::gdl::infix {

// A sentence that looks at a shuffled list applies in a later step, though no `then` shows it. This warns of
// each that reads there a var which its move may have changed. `actors` has the relation of each phase.
void warn_of_late_reads(const std::vector<Syntax>& sentences, const std::vector<EffectRule>& operations,
                        const std::vector<RelationId>& actors, Context& context);

}  // namespace ludex::gdl::infix
