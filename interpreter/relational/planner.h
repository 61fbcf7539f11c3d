#pragma once

#include <vector>

#include "interpreter/relational/catalog.h"
#include "interpreter/relational/plan.h"

namespace ludex::relational {

// Both mark what the step binds in `bound`.
JoinStep compile_step(const gdl::Literal& literal, Bound& bound, Catalog& catalog);
JoinStep compile_search(const TupleTable& table, const std::vector<gdl::Pattern>& columns, Bound& bound,
                        Catalog& catalog);

// Orders and compiles a rule, for calls that give the `known` arguments of its head.
JoinPlan plan_rule(const gdl::Rule& rule, const Bound& known, Catalog& catalog);

}  // namespace ludex::relational
