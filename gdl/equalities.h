#pragma once

#include "gdl/program.h"

namespace ludex::gdl {

// Removes each `same` from the body by unifying its sides, so that an equality can bind a variable in either
// direction and becomes part of an index lookup. Returns false if the rule can never apply.
bool resolve_equalities(Rule& rule, TermStore& terms);

}  // namespace ludex::gdl
