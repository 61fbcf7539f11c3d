#pragma once

#include <optional>
#include <unordered_map>
#include <vector>

#include "interpreter/ground/numbers/settled_columns.h"

namespace ludex::relational {

// What a literal does with symbolic numbers, beyond what the literal itself says.
struct NumericRole {
  // For arithmetic, a comparison or an aggregate: it takes or gives a symbolic number. A `same` with a result
  // gives that each value of its one argument.
  bool symbolic = false;

  // For `holds`: the tuples that agree on the `key` are read as one, with a symbolic number for this.
  std::optional<gdl::Variable> merged;
  // For an aggregate: the tuples that agree on this are one tuple in any step.
  std::optional<std::vector<gdl::Variable>> key;

  // For a negation or an aggregate, the variables that stand at columns with symbolic numbers:
  std::vector<std::pair<gdl::Variable, gdl::Pattern>> equalities;  // those that must equal something
  std::vector<gdl::Variable> free_numbers;                         // and those that range
};

// A rule in which a variable that may hold a symbolic number is bound in one place, and never matched.
struct NumericRule {
  gdl::Rule rule;
  std::vector<NumericRole> roles;             // for each literal of the body
  std::optional<SettledColumn> settled = {};  // if the head has a symbolic number there

  [[nodiscard]] const NumericRole& role_of(const gdl::Literal& literal) const {
    return roles[static_cast<std::size_t>(&literal - rule.body.data())];
  }
};

// By their places in the program.
using NumericRules = std::unordered_map<std::size_t, NumericRule>;

// Decides which values stay symbolic, and rewrites the rules of the `relations` to suit. These are: the
// result of a count or a sum; a value of the state or a move that meets another in arithmetic or a
// comparison; and what is calculated from those. Each is turned into terms only where a term is needed.
NumericRules make_numeric_rules(const Database& database, const std::vector<gdl::RelationId>& relations,
                                WorkMeter& meter);
// For a caller that wants terms in every tuple. Either all the rules are made so, or none.
NumericRule list_every_value(const gdl::Rule& rule, const gdl::Program& program);

}  // namespace ludex::relational
