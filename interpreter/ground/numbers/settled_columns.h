#pragma once

#include <map>
#include <vector>

#include "interpreter/ground/numbers/value_set.h"
#include "interpreter/relational/database.h"

namespace ludex::relational {

// A column where it is a fault of the rules to have two values at once, or one outside a range: a goal, or
// the value that effects give a var. So its numbers are joined before they are decoded, and only the range
// is listed. One tuple with the symbol ... stands for every fault, whose wording the relational engine finds.
struct SettledColumn {
  Column column = 0;
  ValueSet::Run range{};
};

using SettledColumns = std::map<gdl::RelationId, SettledColumn>;

SettledColumns find_settled_columns(const Database& database, WorkMeter& meter);

}  // namespace ludex::relational
