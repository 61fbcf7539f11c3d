#pragma once

#include <map>
#include <unordered_map>
#include <vector>

#include "interpreter/circuit/circuit.h"
#include "interpreter/ground/numbers/numeric_rules.h"
#include "interpreter/ground/numbers/symbolic_numbers.h"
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

  [[nodiscard]] SymbolicNumbers& numbers() { return numbers_; }

  [[nodiscard]] bool changes_in_play(const gdl::Literal& literal) const;
  // Up to date, and shared by literals of the same shape. Null for a fixed relation that is too large to
  // list.
  const View* view(const gdl::Literal& literal, const NumericRole& role);
  // For each row of a view that merges tuples, whether one of them holds. This also gives the merged numbers
  // their conditions, so the relation's signals must be ready.
  const circuit::Signals& merged_signals(const gdl::Literal& literal, circuit::Circuit& circuit);

 private:
  // Each of its rows stands for those of a plain view that share a key, and ends with its own number.
  struct MergedView {
    View view;
    TupleSet keys;
    Column merged = 0;
    std::vector<std::vector<Row>> sources = {};  // the relation's rows, for each of these
    circuit::Signals signals = {};
  };

  View* find_view(const gdl::Literal& literal);
  const View* plain_view(const gdl::Literal& literal);
  const View* merged_view(const gdl::Literal& literal, const NumericRole& role);
  void add_row(View& view, const std::vector<Term>& row);

  const Database& database_;
  WorkMeter& meter_;
  std::vector<TupleSet> tuples_;
  std::vector<circuit::Signals> signals_;
  std::map<std::vector<std::uint32_t>, View> views_by_shape_;
  std::unordered_map<const gdl::Literal*, View*> views_by_literal_;
  std::unordered_map<const gdl::Literal*, MergedView> merged_views_;
  SymbolicNumbers numbers_;
};

}  // namespace ludex::relational
