#include "interpreter/ground/rule_join.h"

#include <algorithm>

#include "base/assert.h"
#include "gdl/analysis/bindings.h"
#include "interpreter/faults.h"
#include "interpreter/relational/join_order.h"

namespace ludex::relational {

using gdl::Literal;
using gdl::Variable;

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

JoinInput measure(const Literal& literal, const NumericRole& role, Extents& extents) {
  // Guesses, for what has no table to count.
  constexpr double values_of_a_result = 16;
  constexpr double rows_of_an_unlisted_relation = 1e7;
  JoinInput input{&literal, 1, std::vector(literal.gives.size(), values_of_a_result),
                  extents.changes_in_play(literal) || role.symbolic};
  const bool lists_values =
      literal.kind == Literal::Kind::between || (literal.kind == Literal::Kind::same && literal.result);
  if (lists_values || (literal.is_aggregate() && input.changes_in_play && !role.symbolic)) {
    input.rows = values_of_a_result;
  } else if (literal.kind == Literal::Kind::holds) {
    const View* view = extents.view(literal, role);
    input.rows = view != nullptr ? view->rows.size() : rows_of_an_unlisted_relation;
    if (view != nullptr) std::ranges::transform(view->values, input.distinct_values.begin(), &TupleSet::size);
  }
  return input;
}

}  // namespace

RuleJoin::RuleJoin(const Database& database, Extents& extents, WorkMeter& meter)
    : program_(database.program()),
      context_{*program_.terms, extents, meter, QueryEvaluator(database, meter),
               ValueWatch(extents.numbers(), meter)} {}

void RuleJoin::find_possible(const NumericRule& rule, std::optional<NewRows> only_with,
                             const HeadSink& sink) {
  context_.gates = nullptr;
  join(rule, only_with, sink);
}

void RuleJoin::find_with_new_values(const NumericRule& rule, const HeadSink& sink) try {
  const auto catch_up = [&](const Literal& literal) {
    if (!context_.watch.find_news(literal)) return;
    find_possible(rule, std::nullopt, sink);
    context_.watch.forget_news();
  };
  for (const Literal& literal : rule.rule.body) {
    if (rule.role_of(literal).symbolic) catch_up(literal);
  }
  if (rule.settled) catch_up(rule.rule.head);
} catch (const LimitError& limit) {
  faults::throw_at(rule.rule.span, limit, program_);
}

void RuleJoin::build_conditions(const NumericRule& rule, NumberGates& gates, const HeadSink& sink) {
  context_.gates = &gates;
  join(rule, std::nullopt, sink);
}

std::vector<const Literal*> RuleJoin::order_body(const NumericRule& rule, std::optional<NewRows> only_with) {
  std::vector<JoinInput> inputs;
  for (const Literal& literal : rule.rule.body) {
    if (context_.gates == nullptr && literal.kind == Literal::Kind::fails &&
        context_.extents.changes_in_play(literal))
      continue;
    inputs.push_back(measure(literal, rule.role_of(literal), context_.extents));
    if (!only_with || only_with->literal != &literal) continue;
    JoinInput& fresh = inputs.back();
    fresh.rows -= only_with->first_row;
    for (double& values : fresh.distinct_values) values = std::min(values, fresh.rows);
    std::rotate(inputs.begin(), inputs.end() - 1, inputs.end());
  }
  // The order of the final join decides the size of the circuit, so it gets the wider search.
  constexpr std::size_t narrow_beam = 3;
  constexpr std::size_t wide_beam = 12;
  return order_join(rule.rule, inputs, only_with.has_value(), only_with ? narrow_beam : wide_beam,
                    context_.meter);
}

void RuleJoin::join(const NumericRule& numeric, std::optional<NewRows> only_with, const HeadSink& sink) try {
  const gdl::Rule& rule = numeric.rule;
  const std::vector<const Literal*> order = order_body(numeric, only_with);
  Bound bound(rule.variable_count);
  const auto is_fixed_test = [&](const Literal& literal) {
    return !context_.extents.changes_in_play(literal) && !numeric.role_of(literal).symbolic &&
           gdl::all_bound(literal.gives, bound);
  };
  JoinRows bindings({});
  bindings.rows.insert(nullptr);
  for (auto next = order.begin(); next != order.end() && bindings.rows.size() > 0;) {
    constexpr std::uint64_t work_of_a_stage = 30;
    context_.meter.spend(work_of_a_stage);
    const Row first_source_row = only_with && next == order.begin() ? only_with->first_row : 0;
    JoinStage stage(context_, numeric, **next, bound);
    for (++next; next != order.end() && is_fixed_test(**next); ++next) stage.add_fixed(**next, bound);
    bindings = stage.run(bindings, still_needed(rule, {next, order.end()}, bound), first_source_row);
  }
  if (bindings.rows.size() > 0) give_heads(numeric, bindings, bound, sink);
} catch (const LimitError& limit) {
  faults::throw_at(numeric.rule.span, limit, program_);
}

void RuleJoin::give_heads(const NumericRule& numeric, const JoinRows& bindings, Bound& bound,
                          const HeadSink& sink) {
  const gdl::Rule& rule = numeric.rule;
  std::optional<SettledHeads> settled;
  if (numeric.settled) settled.emplace(context_, numeric);
  LUDEX_ASSERT(gdl::all_bound(rule.head.needs, bound));
  std::vector<Operand> head;
  for (const gdl::Pattern& argument : rule.head.arguments) head.push_back(compile_operand(argument, bound));
  std::vector<Term> registers(rule.variable_count);
  std::vector<Term> tuple(head.size());
  for (Row row = 0; row < bindings.rows.size(); ++row) {
    context_.meter.spend(2);
    bindings.load(row, registers);
    for (Column column = 0; column < head.size(); ++column)
      tuple[column] = build(head[column], registers.data(), context_.terms);
    if (settled && is_symbolic(tuple[numeric.settled->column])) {
      settled->add(tuple, bindings.condition(row));
    } else {
      sink(tuple.data(), bindings.condition(row));
    }
  }
  if (settled) settled->flush(sink);
}

}  // namespace ludex::relational
