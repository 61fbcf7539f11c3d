#pragma once

#include <optional>

#include "interpreter/relational/catalog.h"

// Which calls are better replaced by their rule. Tabling a call costs as much as several look-ups, and many
// relations only rename a table or test a few facts.
namespace ludex::relational {

// Whether the caller can stand getting an answer more than once, which tabling would have prevented.
enum class Repeats : bool { forbidden, allowed };

// It binds nothing that is needed later.
bool is_test(const JoinStep& step);
// Its outputs are all different variables.
bool takes_any_match(const JoinStep& step);
// It is expected to take a look-up or so, and to have at most one solution.
bool is_cheap(const JoinStep& step, const Catalog& catalog);

// The plan to run in place of the step, if that is a call which is not worth tabling.
std::optional<JoinPlan> plan_to_inline(const JoinStep& step, Repeats repeats, Catalog& catalog);

}  // namespace ludex::relational
