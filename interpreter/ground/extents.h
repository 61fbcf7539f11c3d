#pragma once

#include <map>
#include <unordered_map>
#include <vector>

#include "interpreter/circuit/circuit.h"
#include "interpreter/relational/database.h"
#include "interpreter/relational/plan.h"

namespace ludex::relational {

// The tuples of a relation that fit one literal, laid out by that literal's variables.
struct View {
  explicit View(std::size_t variables) : rows(variables + 1), values(variables, TupleSet(1)) {}

  const TupleTable* source = nullptr;
  std::vector<Operand> pattern;
  Row source_rows_seen = 0;
  TupleTable rows;               // the variables in order of appearance, then the row of the source
  std::vector<TupleSet> values;  // of each variable
};

// What the grounder knows of the relations that change in play: every tuple that might ever hold, and later
// the signal that says when it does.
class Extents {
 public:
  Extents(const Database& database, WorkMeter& meter);

  [[nodiscard]] TupleSet& tuples(gdl::RelationId relation) { return tuples_[relation]; }
  // For each tuple.
  [[nodiscard]] circuit::Signals& signals(gdl::RelationId relation) { return signals_[relation]; }

  [[nodiscard]] bool changes_in_play(const gdl::Literal& literal) const;
  // Up to date, and shared by literals of the same shape. Null for a fixed relation that is too large to
  // list.
  const View* view(const gdl::Literal& literal);

 private:
  View* find_view(const gdl::Literal& literal);

  const Database& database_;
  WorkMeter& meter_;
  std::vector<TupleSet> tuples_;
  std::vector<circuit::Signals> signals_;
  std::map<std::vector<std::uint32_t>, View> views_by_shape_;
  std::unordered_map<const gdl::Literal*, View*> views_by_literal_;
};

}  // namespace ludex::relational
