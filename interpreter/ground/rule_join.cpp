#include "interpreter/ground/rule_join.h"

#include <algorithm>

#include "base/assert.h"
#include "gdl/analysis/bindings.h"
#include "interpreter/faults.h"
#include "interpreter/ground/ground_aggregate.h"
#include "interpreter/relational/join_order.h"
#include "interpreter/relational/planner.h"

namespace ludex::relational {

using circuit::Signal;
using gdl::Literal;
using gdl::Variable;

// Values for some of a rule's variables, and when building a circuit, the condition of each row.
struct RuleJoin::Bindings {
  explicit Bindings(std::vector<Variable> kept) : variables(std::move(kept)), rows(variables.size()) {}

  void load(Row row, std::vector<Term>& registers) const {
    const Term* values = rows[row];
    for (const Variable variable : variables) registers[variable] = *values++;
  }
  [[nodiscard]] Signal condition(Row row) const {
    return conditions.empty() ? circuit::always : conditions[row];
  }

  std::vector<Variable> variables;
  TupleSet rows;
  circuit::Signals conditions;
};

// Joins one literal, and then the tests on fixed relations that follow it.
class RuleJoin::Stage {
 public:
  Stage(RuleJoin& join, const gdl::Rule& rule, const Literal& literal, Bound& bound)
      : join_(join),
        literal_(literal),
        changing_(join.extents_.changes_in_play(literal)),
        source_register_(rule.variable_count) {
    plan_.registers = source_register_ + 1;
    if (!changing_) {
      add_fixed(literal, bound);
    } else if (literal.kind == Literal::Kind::holds) {
      plan_.add(search_view(literal, bound));
    } else if (literal.kind == Literal::Kind::fails) {
      for (const gdl::Pattern& argument : literal.arguments)
        negated_.push_back(compile_operand(argument, bound));
    } else {
      Bound inside = bound;
      plan_.add(search_view(literal, inside));
      value_ = compile_operand(literal.value.value_or(gdl::Pattern{}), inside);
      result_ = compile_operand(literal.result.value_or(gdl::Pattern{}), bound);
    }
  }

  void add_fixed(const Literal& literal, Bound& bound) {
    plan_.add(compile_step(literal, bound, join_.evaluator_.catalog()));
  }

  Bindings run(const Bindings& input, std::vector<Variable> kept, Row first_source_row) {
    Bindings output(std::move(kept));
    std::vector<std::pair<Row, Signal>> ways;
    std::vector<Term> tuple(output.variables.size());
    Signal so_far = circuit::always;
    const auto emit = [&](Signal condition) {
      join_.meter_.spend(2);
      if (join_.circuit_ != nullptr) condition = join_.circuit_->both(so_far, condition);
      if (condition == circuit::never) return;
      std::ranges::transform(output.variables, tuple.begin(),
                             [&](Variable variable) { return registers_[variable]; });
      const Row row = output.rows.insert(tuple.data()).first;
      if (join_.circuit_ != nullptr) ways.emplace_back(row, condition);
    };
    const std::function<void()> emit_solution = [&] { emit(literal_condition()); };

    registers_.resize(plan_.registers);
    for (Row row = 0; row < input.rows.size(); ++row) {
      input.load(row, registers_);
      so_far = input.condition(row);
      if (changing_ && literal_.is_aggregate()) {
        solve_aggregate(emit);
      } else if (first_source_row > 0) {
        solve_new_rows(first_source_row, emit_solution);
      } else {
        solve_from(0, emit_solution);
      }
    }
    if (join_.circuit_ != nullptr)
      output.conditions = any_by_row(*join_.circuit_, std::move(ways), output.rows.size());
    return output;
  }

 private:
  JoinStep search_view(const Literal& literal, Bound& bound) {
    std::vector<gdl::Pattern> columns;
    for (const Variable variable : gdl::variables_of(literal.arguments)) {
      columns.push_back(gdl::Pattern::of_variable(variable));
    }
    JoinStep step =
        compile_search(join_.extents_.view(literal)->rows, columns, bound, join_.evaluator_.catalog());
    step.outputs.push_back(
        {static_cast<Column>(columns.size()), {Operand::Kind::write, no_term, source_register_, {}}});
    return step;
  }

  void solve_from(std::size_t step, const std::function<void()>& visit) {
    join_.evaluator_.for_each_solution(std::span(plan_.steps).subspan(step), registers_.data(), visit);
  }

  void solve_new_rows(Row first_row, const std::function<void()>& visit) {
    const JoinStep& search = plan_.steps.front();
    for (Row row = first_row; row < search.table->size(); ++row) {
      for (const JoinStep::Output& output : search.outputs) {
        registers_[output.operand.variable] = (*search.table)[row][output.column];
      }
      solve_from(1, visit);
    }
  }

  template <class Emit>
  void solve_aggregate(const Emit& emit) {
    std::vector<AggregateItem> items;
    join_.evaluator_.for_each_solution(std::span(plan_.steps).first(1), registers_.data(), [&] {
      const Term value = build(value_, registers_.data(), join_.terms_);
      if (is_integer(value)) items.push_back({integer_value(value), literal_condition()});
    });
    for (const auto& outcome :
         ground_aggregate(literal_.kind, std::move(items), join_.circuit_, join_.meter_)) {
      if (!match(result_, integer_term(outcome.first), registers_.data(), join_.terms_)) continue;
      solve_from(1, [&] { emit(outcome.second); });
    }
  }

  // When the tuple that the registers point at makes the literal true.
  Signal literal_condition() {
    if (!changing_ || join_.circuit_ == nullptr) return circuit::always;
    const circuit::Signals& signals = join_.extents_.signals(literal_.relation);
    // Relations are built from the lowest stratum up.
    LUDEX_SLOW_ASSERT(signals.size() == join_.extents_.tuples(literal_.relation).size());
    if (literal_.kind != Literal::Kind::fails) return signals[term_as_row(registers_[source_register_])];
    negated_tuple_.clear();
    for (const Operand& operand : negated_) {
      negated_tuple_.push_back(build(operand, registers_.data(), join_.terms_, NewTerms::give_no_term));
    }
    const Row row = join_.extents_.tuples(literal_.relation).find(negated_tuple_.data());
    return row == no_row ? circuit::always : !signals[row];
  }

  RuleJoin& join_;
  const Literal& literal_;
  bool changing_;
  Variable source_register_;
  JoinPlan plan_;
  std::vector<Term> registers_;
  std::vector<Operand> negated_;
  std::vector<Term> negated_tuple_;
  Operand value_;
  Operand result_;
};

namespace {

std::vector<Variable> still_needed(const gdl::Rule& rule, std::span<const Literal* const> later,
                                   const Bound& bound) {
  Bound needed(bound.size());
  for (const Variable variable : rule.head.needs) needed[variable] = true;
  for (const Literal* literal : later) {
    for (const Variable variable : literal->needs) needed[variable] = true;
    for (const Variable variable : literal->gives) needed[variable] = true;
  }
  std::vector<Variable> kept;
  for (Variable variable = 0; variable < bound.size(); ++variable) {
    if (bound[variable] && needed[variable]) kept.push_back(variable);
  }
  return kept;
}

JoinInput measure(const Literal& literal, Extents& extents) {
  // Guesses, for what has no table to count.
  constexpr double values_of_a_result = 16;
  constexpr double rows_of_an_unlisted_relation = 1e7;
  JoinInput input{&literal, 1, std::vector(literal.gives.size(), values_of_a_result),
                  extents.changes_in_play(literal)};
  if (literal.kind == Literal::Kind::between || (literal.is_aggregate() && input.changes_in_play)) {
    input.rows = values_of_a_result;
  } else if (literal.kind == Literal::Kind::holds) {
    const View* view = extents.view(literal);
    input.rows = view != nullptr ? view->rows.size() : rows_of_an_unlisted_relation;
    if (view != nullptr) std::ranges::transform(view->values, input.distinct_values.begin(), &TupleSet::size);
  }
  return input;
}

}  // namespace

RuleJoin::RuleJoin(const Database& database, Extents& extents, WorkMeter& meter)
    : program_(database.program()),
      terms_(*database.program().terms),
      extents_(extents),
      meter_(meter),
      evaluator_(database, meter) {}

void RuleJoin::find_possible(const gdl::Rule& rule, std::optional<NewRows> only_with, const Sink& sink) {
  circuit_ = nullptr;
  join(rule, only_with, sink);
}

void RuleJoin::build_conditions(const gdl::Rule& rule, circuit::Circuit& circuit, const Sink& sink) {
  circuit_ = &circuit;
  join(rule, std::nullopt, sink);
}

std::vector<const Literal*> RuleJoin::order_body(const gdl::Rule& rule, std::optional<NewRows> only_with) {
  std::vector<JoinInput> inputs;
  for (const Literal& literal : rule.body) {
    if (circuit_ == nullptr && literal.kind == Literal::Kind::fails && extents_.changes_in_play(literal))
      continue;
    inputs.push_back(measure(literal, extents_));
    if (!only_with || only_with->literal != &literal) continue;
    JoinInput& fresh = inputs.back();
    fresh.rows -= only_with->first_row;
    for (double& values : fresh.distinct_values) values = std::min(values, fresh.rows);
    std::rotate(inputs.begin(), inputs.end() - 1, inputs.end());
  }
  // The order of the final join decides the size of the circuit, so it gets the wider search.
  constexpr std::size_t narrow_beam = 3;
  constexpr std::size_t wide_beam = 12;
  return order_join(rule, inputs, only_with.has_value(), only_with ? narrow_beam : wide_beam, meter_);
}

void RuleJoin::join(const gdl::Rule& rule, std::optional<NewRows> only_with, const Sink& sink) try {
  const std::vector<const Literal*> order = order_body(rule, only_with);
  Bound bound(rule.variable_count);
  Bindings bindings({});
  bindings.rows.insert(nullptr);
  for (auto next = order.begin(); next != order.end() && bindings.rows.size() > 0;) {
    constexpr std::uint64_t work_of_a_stage = 30;
    meter_.spend(work_of_a_stage);
    const Row first_source_row = only_with && next == order.begin() ? only_with->first_row : 0;
    Stage stage(*this, rule, **next, bound);
    for (++next;
         next != order.end() && !extents_.changes_in_play(**next) && gdl::all_bound((*next)->gives, bound);
         ++next) {
      stage.add_fixed(**next, bound);
    }
    bindings = stage.run(bindings, still_needed(rule, {next, order.end()}, bound), first_source_row);
  }
  if (bindings.rows.size() == 0) return;

  LUDEX_ASSERT(gdl::all_bound(rule.head.needs, bound));
  std::vector<Operand> head;
  for (const gdl::Pattern& argument : rule.head.arguments) head.push_back(compile_operand(argument, bound));
  std::vector<Term> registers(rule.variable_count);
  std::vector<Term> tuple(head.size());
  for (Row row = 0; row < bindings.rows.size(); ++row) {
    meter_.spend(2);
    bindings.load(row, registers);
    for (Column column = 0; column < head.size(); ++column)
      tuple[column] = build(head[column], registers.data(), terms_);
    sink(tuple.data(), bindings.condition(row));
  }
} catch (const LimitError& limit) {
  faults::throw_at(rule.span, limit, program_);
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
