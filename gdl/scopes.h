#pragma once

#include <set>
#include <vector>

#include "gdl/formula.h"

namespace ludex::gdl {

using VariableSet = std::set<Variable>;

// The variables to which the formula gives a value.
VariableSet bound_by(const Formula& formula);

// Like expand_alternatives, for a body with scopes. Each becomes a helper relation, which borrows from the
// rule around it just the conditions that it needs in order to be safe. A scope whose literal is `holds`,
// with a role and a move as its arguments, is an `after`.
std::vector<Rule> expand_scopes(const Rule& rule, Formula body, Program& program, Diagnostics& diagnostics);

}  // namespace ludex::gdl
