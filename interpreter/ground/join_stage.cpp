#include "interpreter/ground/join_stage.h"

#include <algorithm>

#include "base/assert.h"
#include "gdl/arithmetic.h"
#include "interpreter/ground/numbers/number_columns.h"
#include "interpreter/relational/planner.h"

namespace ludex::relational {

using circuit::Signal;
using gdl::Literal;
using gdl::Variable;

JoinStage::JoinStage(JoinContext& context, const NumericRule& rule, const Literal& literal, Bound& bound)
    : context_(context),
      literal_(literal),
      role_(rule.role_of(literal)),
      changing_(context.extents.changes_in_play(literal)),
      source_register_(rule.rule.variable_count) {
  plan_.registers = source_register_ + 1;
  if (!changing_ && !role_.symbolic) {
    add_fixed(literal, bound);
  } else if (literal.kind == Literal::Kind::holds) {
    plan_.add(search_view(bound));
  } else if (literal.is_aggregate() || !role_.equalities.empty()) {
    Bound inside = bound;
    plan_.add(search_view(inside));
    own_steps_ = 1;
    value_ = compile_operand(literal.value.value_or(gdl::Pattern{}), inside);
    for (const auto& [column, wanted] : role_.equalities) wanted_.push_back(compile_operand(wanted, inside));
  } else {
    for (const gdl::Pattern& argument : literal.arguments)
      arguments_.push_back(compile_operand(argument, bound));
  }
  if (literal.result && (changing_ || role_.symbolic)) result_ = compile_operand(*literal.result, bound);
}

void JoinStage::add_fixed(const Literal& literal, Bound& bound) {
  plan_.add(compile_step(literal, bound, context_.evaluator.catalog()));
}

JoinStep JoinStage::search_view(Bound& bound) {
  std::vector<gdl::Pattern> columns;
  for (const Variable variable : gdl::variables_of(literal_.arguments)) {
    columns.push_back(gdl::Pattern::of_variable(variable));
  }
  JoinStep step = compile_search(context_.extents.view(literal_, role_)->rows, columns, bound,
                                 context_.evaluator.catalog());
  step.outputs.push_back(
      {static_cast<Column>(columns.size()), {Operand::Kind::write, no_term, source_register_, {}}});
  return step;
}

JoinRows JoinStage::run(const JoinRows& input, std::vector<Variable> kept, Row first_source_row) {
  output_ = JoinRows(std::move(kept));
  registers_.resize(plan_.registers);
  for (Row row = 0; row < input.rows.size(); ++row) {
    input.load(row, registers_);
    so_far_ = input.condition(row);
    solve_row(first_source_row);
  }
  if (context_.gates != nullptr)
    output_.conditions = any_by_row(context_.gates->circuit(), std::move(ways_), output_.rows.size());
  return std::move(output_);
}

void JoinStage::solve_row(Row first_source_row) {
  if (changing_ && literal_.is_aggregate()) return solve_aggregate();
  if (!role_.equalities.empty()) return solve_negation();
  if (role_.symbolic && is_arithmetic(literal_.kind)) return solve_arithmetic();
  if (role_.symbolic) return literal_.result ? solve_values() : solve_comparison();
  const std::function<void()> emit_solution = [this] { emit(literal_condition()); };
  if (first_source_row > 0) return solve_new_rows(first_source_row, emit_solution);
  solve_from(0, emit_solution);
}

void JoinStage::solve_from(std::size_t step, const std::function<void()>& visit) {
  context_.evaluator.for_each_solution(std::span(plan_.steps).subspan(step), registers_.data(), visit);
}

void JoinStage::solve_new_rows(Row first_row, const std::function<void()>& visit) {
  const JoinStep& search = plan_.steps.front();
  for (Row row = first_row; row < search.table->size(); ++row) {
    for (const JoinStep::Output& output : search.outputs) {
      registers_[output.operand.variable] = (*search.table)[row][output.column];
    }
    solve_from(1, visit);
  }
}

// Those that a negation or an aggregate ranges over, each with its condition.
void JoinStage::for_each_tuple(const std::function<void(Signal)>& visit) {
  context_.evaluator.for_each_solution(std::span(plan_.steps).first(1), registers_.data(), [&] {
    Signal condition = literal_condition();
    for (std::size_t index = 0; index < wanted_.size(); ++index) {
      const Term found = registers_[role_.equalities[index].first];
      const Term wanted = value_of(wanted_[index]);
      if (found != wanted && !is_symbolic(found) && !is_symbolic(wanted)) return;
      if (NumberGates* gates = context_.gates)
        condition = gates->circuit().both(condition, gates->compare(Literal::Kind::same, found, wanted));
    }
    visit(condition);
  });
}

// Reachability leaves negations out, so this always builds gates.
void JoinStage::solve_negation() {
  circuit::Signals matches;
  for_each_tuple([&](Signal condition) { matches.push_back(condition); });
  go_on(!context_.gates->circuit().any(std::move(matches)));
}

void JoinStage::solve_aggregate() {
  std::vector<AggregateItem> items;
  std::vector<Contribution> values;
  for_each_tuple([&](Signal condition) {
    const Term value = value_of(value_);
    if (!is_numeric(value)) return;
    if (!role_.key) return values.push_back({value, condition});
    AggregateItem item{value, condition, {}, {}};
    for (const Variable variable : *role_.key)
      (std::ranges::count(role_.free_numbers, variable) > 0 ? item.numeric_key : item.key)
          .push_back(registers_[variable]);
    items.push_back(std::move(item));
  });
  if (!role_.key) return solve_extreme(std::move(values));
  context_.meter.spend(2 * items.size());
  std::vector<Contribution> tuples = tuples_of(items, context_.gates, context_.meter);
  if (literal_.kind != Literal::Kind::several)
    return go_on_with(define_result({Literal::Kind::sum, std::move(tuples)}), circuit::always);
  for (const Contribution& result : results_of_several(tuples, context_.gates))
    go_on_with(result.value, result.condition);
}

void JoinStage::solve_extreme(std::vector<Contribution> items) {
  if (items.empty()) return;
  SymbolicNumber extreme{literal_.kind, items};
  if (std::ranges::none_of(items, is_symbolic, &Contribution::value))
    extreme = {Literal::Kind::holds,
               results_of_extreme(items, literal_.kind == Literal::Kind::max, context_.gates)};
  if (role_.symbolic) {
    const Signal some =
        context_.gates != nullptr ? context_.gates->circuit().any(conditions_of(items)) : circuit::always;
    return go_on_with(define_result(std::move(extreme)), some);
  }
  for (const Contribution& result : extreme.contributions) go_on_with(result.value, result.condition);
}

Term JoinStage::define_result(SymbolicNumber definition) {
  std::vector<Term> key;
  for (const Variable variable : literal_.needs) key.push_back(registers_[variable]);
  SymbolicNumbers& numbers = context_.extents.numbers();
  const Term number = numbers.given_by(literal_, std::move(key));
  numbers.define(number, std::move(definition));
  if (context_.gates != nullptr) numbers.refuse_overflow(number);
  return number;
}

void JoinStage::solve_comparison() {
  const Term a = value_of(arguments_[0]);
  const Term b = value_of(arguments_[1]);
  context_.meter.spend(2);
  if (context_.gates != nullptr) return go_on(context_.gates->compare(literal_.kind, a, b));
  if (context_.extents.numbers().may_hold(literal_.kind, a, b)) return go_on(circuit::always);
  for (const Term side : {a, b}) {
    if (is_symbolic(side)) context_.watch.look(literal_, side);
  }
}

void JoinStage::solve_arithmetic() {
  const Term a = value_of(arguments_[0]);
  const Term b = value_of(arguments_[1]);
  const bool divides = literal_.kind == Literal::Kind::divide || literal_.kind == Literal::Kind::modulo;
  if (!is_numeric(a) || !is_numeric(b) || (divides && b == integer_term(0))) return;
  if (is_integer(a) && is_integer(b))
    return go_on_with(integer_term(*gdl::calculate(literal_.kind, integer_value(a), integer_value(b))),
                      circuit::always);
  SymbolicNumbers& numbers = context_.extents.numbers();
  const Term result = numbers.calculate(literal_.kind, a, b);
  if (context_.gates == nullptr) return go_on_with(result, circuit::always);
  numbers.refuse_overflow(result);
  go_on_with(result, divides ? context_.gates->compare(Literal::Kind::distinct, b, integer_term(0))
                             : circuit::always);
}

void JoinStage::solve_values() {
  const Term number = value_of(arguments_[0]);
  if (!is_symbolic(number)) return go_on_with(number, circuit::always);
  NumberGates* const gates = context_.gates;
  const ValueSet& values =
      gates != nullptr ? context_.extents.numbers().values(number) : context_.watch.look(literal_, number);
  const auto try_value = [&](std::int64_t value) {
    context_.meter.spend();
    if (!match(result_, integer_term(value), registers_.data(), context_.terms)) return;
    solve_from(0, [&] { emit(gates != nullptr ? gates->has_value(number, value) : circuit::always); });
  };
  if (result_.kind == Operand::Kind::write) return values.for_each(try_value);
  if (result_.kind == Operand::Kind::compound) return;
  const Term wanted = value_of(result_);
  if (is_integer(wanted) && values.contains(integer_value(wanted))) try_value(integer_value(wanted));
}

// When the tuple that the registers point at makes the literal true.
Signal JoinStage::literal_condition() {
  if (!changing_ || context_.gates == nullptr) return circuit::always;
  Extents& extents = context_.extents;
  const circuit::Signals& signals = extents.signals(literal_.relation);
  // Relations are built from the lowest stratum up.
  LUDEX_SLOW_ASSERT(signals.size() == extents.tuples(literal_.relation).size());
  const Row source = term_as_row(registers_[source_register_]);
  if (role_.merged) return extents.merged_signals(literal_, context_.gates->circuit())[source];
  if (literal_.kind != Literal::Kind::fails || !role_.equalities.empty()) return signals[source];
  tuple_.clear();
  for (const Operand& operand : arguments_)
    tuple_.push_back(build(operand, registers_.data(), context_.terms, NewTerms::give_no_term));
  const Row row = extents.tuples(literal_.relation).find(tuple_.data());
  return row == no_row ? circuit::always : !signals[row];
}

void JoinStage::go_on(Signal condition) {
  if (condition != circuit::never) solve_from(own_steps_, [&] { emit(condition); });
}

void JoinStage::go_on_with(Term result, Signal condition) {
  if (match(result_, result, registers_.data(), context_.terms)) go_on(condition);
}

void JoinStage::emit(Signal condition) {
  context_.meter.spend(2);
  if (context_.gates != nullptr) condition = context_.gates->circuit().both(so_far_, condition);
  if (condition == circuit::never) return;
  tuple_.clear();
  for (const Variable variable : output_.variables) tuple_.push_back(registers_[variable]);
  const Row row = output_.rows.insert(tuple_.data()).first;
  if (context_.gates != nullptr) ways_.emplace_back(row, condition);
}

circuit::Signals any_by_row(circuit::Circuit& circuit, std::vector<std::pair<Row, Signal>> ways, Row rows) {
  if (!std::is_sorted(ways.begin(), ways.end())) std::sort(ways.begin(), ways.end());
  circuit::Signals result(rows, circuit::never);
  for (auto way = ways.begin(); way != ways.end();) {
    const Row row = way->first;
    circuit::Signals conditions;
    for (; way != ways.end() && way->first == row; ++way) conditions.push_back(way->second);
    result[row] = circuit.any(std::move(conditions));
  }
  return result;
}

}  // namespace ludex::relational
