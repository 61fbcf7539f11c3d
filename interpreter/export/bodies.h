#pragma once

#include <optional>
#include <vector>

#include "interpreter/export/draft.h"

// Working with the conditions of one rule, whose variables must be traced.
namespace ludex::exporting {

// Keeps the order, except that a condition waits until those before it bind the variables that it needs.
void put_filters_after_binders(Rule& rule);

// Inserts the condition at the first place where its variables are bound.
void insert_filter(Rule& rule, Literal filter);

bool is_on_cycle(const gdl::Program& program, const Rule& rule, const Literal& literal);

enum class Cycle : bool { avoid, allow };

// Some of the rule's positive conditions that together bind the pattern's variables, if there are such.
std::optional<std::vector<Literal>> binders_of(const Pattern& pattern, const Rule& rule,
                                               const gdl::Program& program, Cycle cycle);

}  // namespace ludex::exporting
