#pragma once

#include "interpreter/export/arithmetic.h"
#include "interpreter/export/possibilities.h"

namespace ludex::exporting {

// An aggregate, and the relation that is to stand for it: the values it is grouped by, then its result.
struct Aggregate {
  Rule scope;
  Literal literal;
  Span span;
  RelationId relation = 0;
  // The tuples of that relation with which some rule might hold. No others need be derived.
  Tuples useful;
  std::optional<std::int64_t> modulus = {};  // if the result is only a total's remainder
};

// Adds the rules of aggregate.relation.
void define_aggregate(const Aggregate& aggregate, Draft& draft, Possibilities& possible,
                      ArithmeticTables& arithmetic);

}  // namespace ludex::exporting
