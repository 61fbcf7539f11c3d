#pragma once

#include <functional>
#include <vector>

#include "interpreter/ground/extents.h"
#include "interpreter/ground/ground_aggregate.h"
#include "interpreter/ground/numbers/value_watch.h"
#include "interpreter/relational/evaluator.h"

namespace ludex::relational {

// Values for some of a rule's variables, and when building a circuit, the condition of each row.
struct JoinRows {
  explicit JoinRows(std::vector<gdl::Variable> kept) : variables(std::move(kept)), rows(variables.size()) {}

  void load(Row row, std::vector<Term>& registers) const {
    const Term* values = rows[row];
    for (const gdl::Variable variable : variables) registers[variable] = *values++;
  }
  [[nodiscard]] circuit::Signal condition(Row row) const {
    return conditions.empty() ? circuit::always : conditions[row];
  }

  std::vector<gdl::Variable> variables;
  TupleSet rows;
  circuit::Signals conditions;
};

// What the stages of every join work with.
struct JoinContext {
  TermStore& terms;
  Extents& extents;
  WorkMeter& meter;
  QueryEvaluator evaluator;
  ValueWatch watch;
  NumberGates* gates = nullptr;  // null during reachability
};

// Joins one literal, and then the tests on fixed relations that follow it.
class JoinStage {
 public:
  JoinStage(JoinContext& context, const NumericRule& rule, const gdl::Literal& literal, Bound& bound);

  void add_fixed(const gdl::Literal& literal, Bound& bound);
  // Of the literal's view, it takes only the rows from `first_source_row` on.
  JoinRows run(const JoinRows& input, std::vector<gdl::Variable> kept, Row first_source_row);

 private:
  JoinStep search_view(Bound& bound);
  Term value_of(const Operand& operand) { return build(operand, registers_.data(), context_.terms); }

  void solve_row(Row first_source_row);
  void solve_from(std::size_t step, const std::function<void()>& visit);
  void solve_new_rows(Row first_row, const std::function<void()>& visit);
  void for_each_tuple(const std::function<void(circuit::Signal)>& visit);
  void solve_negation();
  void solve_aggregate();
  void solve_extreme(std::vector<Contribution> items);
  void solve_comparison();
  void solve_arithmetic();
  void solve_values();

  Term define_result(SymbolicNumber definition);
  circuit::Signal literal_condition();
  // These two go on to the fixed tests.
  void go_on(circuit::Signal condition);
  void go_on_with(Term result, circuit::Signal condition);
  void emit(circuit::Signal condition);

  JoinContext& context_;
  const gdl::Literal& literal_;
  const NumericRole& role_;
  bool changing_;
  gdl::Variable source_register_;
  JoinPlan plan_;
  std::size_t own_steps_ = 0;
  std::vector<Operand> arguments_;
  std::vector<Operand> wanted_;  // for each of the role's equalities
  Operand value_;
  Operand result_;

  std::vector<Term> registers_;
  std::vector<Term> tuple_;
  circuit::Signal so_far_;
  JoinRows output_{{}};
  std::vector<std::pair<Row, circuit::Signal>> ways_;
};

// The disjunction of the conditions given for each row.
circuit::Signals any_by_row(circuit::Circuit& circuit, std::vector<std::pair<Row, circuit::Signal>> ways,
                            Row rows);

}  // namespace ludex::relational
