#pragma once

#include <vector>

#include "interpreter/ground/numbers/settled_columns.h"

namespace ludex::relational {

// For each relation, a flag for each of its columns.
using ColumnFlags = std::vector<std::vector<bool>>;

constexpr bool is_arithmetic(gdl::Literal::Kind kind) {
  return kind >= gdl::Literal::Kind::add && kind <= gdl::Literal::Kind::larger;
}
constexpr bool is_comparison(gdl::Literal::Kind kind) {
  return kind >= gdl::Literal::Kind::distinct && kind <= gdl::Literal::Kind::at_most;
}
inline bool is_variable(const gdl::Pattern& pattern) { return pattern.kind == gdl::Pattern::Kind::variable; }
inline bool changes_in_play(const gdl::Literal& literal, const gdl::Program& program) {
  return literal.reads_relation() && program.relations[literal.relation].timing != gdl::Timing::fixed;
}

// How a rule uses each of its variables.
struct VariableUses {
  // `head` says which columns of the rule's own relation can take a symbolic number.
  VariableUses(const gdl::Rule& rule, const gdl::Program& program, const std::vector<bool>& head);

  std::vector<std::uint32_t> mentions;
  // It is part of a larger term, a key to a fixed table, or in some other place where only a term will do.
  std::vector<bool> needs_term;
};

// The columns in which a symbolic number would be of use, since some rule that reads it needs no term.
// `relations` are those that change in play, from the lowest stratum up.
ColumnFlags columns_that_suit_numbers(const gdl::Program& program,
                                      const std::vector<gdl::RelationId>& relations,
                                      const SettledColumns& settled);

// The relations for which a value that might hold, but never does, could mean many more moves or facts.
std::vector<bool> relations_that_need_tight_bounds(const gdl::Program& program);

}  // namespace ludex::relational
