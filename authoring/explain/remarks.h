#pragma once

#include <string>

#include "authoring/explain/solver.h"

namespace ludex::explain {

// The words at the span, as the author wrote them. A phase's header loses its brace.
std::string words_at(gdl::Span span, const gdl::Program& program);
std::string words_of(const gdl::Literal& literal, const gdl::Program& program);

// Whether the front end made the relation, so that its name and arguments would mean nothing to the author.
bool is_internal(gdl::RelationId relation, const gdl::Program& program);

// What a condition of the rule comes to with these values, such as "(turn x) is in the state" or "3 + 4 is
// 7". It may be empty. `met` says whether the condition is.
std::string remark_on(const gdl::Literal& literal, const gdl::Rule& rule, const Bindings& bindings, bool met,
                      GoalSolver& solver);
std::string remark_on(const Atom& atom, bool holds, GoalSolver& solver);

}  // namespace ludex::explain
