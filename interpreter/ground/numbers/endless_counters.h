#pragma once

#include <optional>

#include "gdl/program.h"

namespace ludex::relational {

// If the rule adds to a fact's value whatever that value is, and no domain stands between the result and the
// next state, this is the fact as the rule reads it. The head starts with the new fact's arguments.
// Once such a rule has given one new fact, reachability would never end.
std::optional<gdl::Pattern> find_endless_counter(const gdl::Rule& rule, const gdl::Program& program);

}  // namespace ludex::relational
