#pragma once

#include <map>
#include <vector>

#include "interpreter/ground/numbers/exclusive_rows.h"
#include "interpreter/ground/numbers/number_columns.h"

namespace ludex::relational {

// What is known of the whole program while its rules are rewritten, from the lowest stratum up.
struct NumberContext {
  NumberContext(const gdl::Program& rules, const std::vector<gdl::RelationId>& relations,
                SettledColumns settled_columns);

  const gdl::Program& program;
  SettledColumns settled;
  ColumnFlags suit_numbers;
  ColumnFlags have_numbers;  // as far as the rules have been rewritten
  std::vector<bool> need_tight_bounds;
  ExclusiveRows exclusive;
};

// Which of a rule's variables are better as symbolic numbers, and which cannot be.
struct NumberChoice {
  std::vector<bool> needs_term;
  // Its values would otherwise be paired with those of another variable.
  std::vector<bool> paired;
  // The variables that are read as one number for each key, in place of a tuple for each value.
  std::map<gdl::Variable, std::vector<gdl::Variable>> merged;
};

NumberChoice choose_numbers(const gdl::Rule& rule, NumberContext& context);

}  // namespace ludex::relational
