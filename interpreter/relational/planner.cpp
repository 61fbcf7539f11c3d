#include "interpreter/relational/planner.h"

#include <algorithm>
#include <cmath>
#include <tuple>

#include "base/assert.h"
#include "gdl/analysis/bindings.h"

namespace ludex::relational {
namespace {

using gdl::Literal;
using gdl::Pattern;
using gdl::Variable;

bool is_known(const Pattern& pattern, const Bound& bound) {
  if (pattern.kind == Pattern::Kind::variable) return bound[pattern.variable];
  return std::ranges::all_of(pattern.arguments,
                             [&](const Pattern& argument) { return is_known(argument, bound); });
}

// Sorts the columns into the step's key and outputs, and says which went into the key.
Bound split_columns(const std::vector<Pattern>& columns, Bound& bound, JoinStep& step) {
  Bound known;
  for (const Pattern& column : columns) known.push_back(is_known(column, bound));
  for (Column column = 0; column < columns.size(); ++column) {
    Operand operand = compile_operand(columns[column], bound);
    if (known[column]) {
      step.key.push_back(std::move(operand));
    } else {
      step.outputs.push_back({column, std::move(operand)});
    }
  }
  return known;
}

JoinStep compile_call(const Literal& literal, Bound& bound, Catalog& catalog) {
  JoinStep step;
  step.procedure = &catalog.procedure(literal.relation, split_columns(literal.arguments, bound, step));
  Column column = 0;
  for (JoinStep::Output& output : step.outputs) output.column = ++column;
  return step;
}

// Authors order their rules for top-down provers, and nothing is known here of a derived relation's size.
// So their order stands, except that tests and narrow searches of stored tables go ahead, and a call that
// might not end waits.
class LiteralOrder {
 public:
  LiteralOrder(const gdl::Rule& rule, Catalog& catalog) : rule_(rule), catalog_(catalog) {
    for (const Literal& literal : rule.body) {
      waiting_.push_back({&literal, literal.reads_relation() ? catalog.locate(literal) : Catalog::Access{}});
    }
  }

  const Literal& take_next(const Bound& bound) {
    std::optional<double> author_matches;
    std::size_t best = 0;
    std::pair best_rank(Urgency::not_ready, 0.0);
    for (std::size_t index = 0; index < waiting_.size() && best_rank.first != Urgency::cheap_test; ++index) {
      const auto rank = rank_of(waiting_[index], bound, author_matches);
      if (rank < best_rank) std::tie(best, best_rank) = std::tie(index, rank);
    }
    // The rule is safe, so some literal is always ready.
    LUDEX_ASSERT(best_rank.first != Urgency::not_ready);
    const Literal& literal = *waiting_[best].literal;
    waiting_.erase(waiting_.begin() + static_cast<std::ptrdiff_t>(best));
    return literal;
  }

 private:
  enum class Urgency : std::uint8_t {
    cheap_test,
    narrow_search,
    derived_test,
    search,
    later,
    risky,
    not_ready
  };
  struct Candidate {
    const Literal* literal;
    Catalog::Access access;
  };

  // `author_matches` is the estimate for the first search in the author's order, once that has been seen.
  std::pair<Urgency, double> rank_of(const Candidate& candidate, const Bound& bound,
                                     std::optional<double>& author_matches) const {
    const Literal& literal = *candidate.literal;
    if (!gdl::all_bound(literal.needs, bound)) return {Urgency::not_ready, 0};
    const bool stored = candidate.access.table != nullptr;
    const bool derived = literal.reads_relation() && !stored;
    const bool tests = gdl::all_bound(literal.gives, bound);
    if (derived && is_risky(literal, bound)) return {Urgency::risky, 0};
    if (tests) return {derived ? Urgency::derived_test : Urgency::cheap_test, 0};

    const double matches = expected_matches(candidate, bound);
    if (!derived && matches <= 1) return {Urgency::narrow_search, matches};
    const bool connected =
        std::ranges::any_of(literal.gives, [&](Variable variable) { return bound[variable]; });
    if (!author_matches) {
      author_matches = matches;
      return {Urgency::search, matches};
    }
    return {stored && connected ? Urgency::search : Urgency::later, stored && connected ? matches : 0};
  }

  [[nodiscard]] bool is_risky(const Literal& literal, const Bound& bound) const {
    const auto& relations = catalog_.database().program().relations;
    const gdl::Relation& callee = relations[literal.relation];
    // A compound or calculated argument is bounded only by the other conditions, so they must be met first.
    if (callee.stratum == relations[rule_.head.relation].stratum) {
      const auto calculates_argument = [&](const Literal& other) {
        return other.result && std::ranges::find_first_of(literal.gives, other.gives) != literal.gives.end();
      };
      return std::ranges::count(literal.arguments, Pattern::Kind::compound, &Pattern::kind) > 0 ||
             std::ranges::any_of(rule_.body, calculates_argument);
    }
    // A fixed relation is derived only if it was too large to list.
    return callee.timing == gdl::Timing::fixed && !literal.gives.empty() &&
           std::ranges::none_of(literal.gives, [&](Variable variable) { return bound[variable]; });
  }

  [[nodiscard]] double expected_matches(const Candidate& candidate, const Bound& bound) const {
    constexpr double values_per_column = 4;
    const Literal& literal = *candidate.literal;
    if (literal.kind == Literal::Kind::between) return values_per_column * values_per_column;
    if (literal.kind != Literal::Kind::holds || literal.relation == gdl::keyword::does) return 1;

    const FixedRelation* fixed = catalog_.database().fixed(literal.relation);
    double matches = fixed != nullptr ? fixed->tuples.size() : 1;
    double free_columns = 0;
    for (Column column = 0; column < candidate.access.columns.size(); ++column) {
      if (!is_known(candidate.access.columns[column], bound)) {
        ++free_columns;
      } else if (fixed != nullptr) {
        matches /= std::max(fixed->distinct_values[column], 1.0);
      }
    }
    if (fixed != nullptr) return matches;
    // A fluent such as (cell 1 2 ?piece) or (control ?role) nearly always has one value.
    const bool stored = candidate.access.table != nullptr;
    return std::pow(values_per_column, stored ? free_columns - 1 : free_columns);
  }

  const gdl::Rule& rule_;
  const Catalog& catalog_;
  std::vector<Candidate> waiting_;
};

}  // namespace

JoinStep compile_search(const TupleTable& table, const std::vector<Pattern>& columns, Bound& bound,
                        Catalog& catalog) {
  JoinStep step;
  const Bound known = split_columns(columns, bound, step);
  std::vector<Column> key_columns;
  for (Column column = 0; column < known.size(); ++column) {
    if (known[column]) key_columns.push_back(column);
  }
  step.table = &table;
  step.index = &catalog.index(table, key_columns);
  return step;
}

JoinStep compile_step(const Literal& literal, Bound& bound, Catalog& catalog) {
  JoinStep step;
  if (literal.reads_relation()) {
    // What an aggregate ranges over is bound only inside it.
    Bound inside = bound;
    const Catalog::Access access = catalog.locate(literal);
    step = access.table != nullptr ? compile_search(*access.table, access.columns, inside, catalog)
                                   : compile_call(literal, inside, catalog);
    if (literal.value) step.value = compile_operand(*literal.value, inside);
    if (!literal.is_aggregate()) bound = std::move(inside);
  } else {
    for (const Pattern& argument : literal.arguments) step.key.push_back(compile_operand(argument, bound));
  }
  if (literal.result) step.result = compile_operand(*literal.result, bound);
  step.kind = literal.kind;
  return step;
}

JoinPlan plan_rule(const gdl::Rule& rule, const Bound& known, Catalog& catalog) {
  JoinPlan plan;
  plan.rule = &rule;
  plan.registers = rule.variable_count;
  Bound bound(rule.variable_count);
  for (std::size_t index = 0; index < known.size(); ++index) {
    if (known[index]) plan.given.push_back(compile_operand(rule.head.arguments[index], bound));
  }

  std::vector<std::size_t> uses_left(rule.variable_count);
  for (const Variable variable : rule.head.needs) ++uses_left[variable];
  for (const Literal& literal : rule.body) {
    for (const Variable variable : literal.needs) ++uses_left[variable];
    for (const Variable variable : literal.gives) ++uses_left[variable];
  }

  LiteralOrder order(rule, catalog);
  while (plan.steps.size() < rule.body.size()) {
    const Literal& literal = order.take_next(bound);
    for (const Variable variable : literal.needs) --uses_left[variable];
    for (const Variable variable : literal.gives) --uses_left[variable];
    const bool head_settled = gdl::all_bound(rule.head.needs, bound);
    const bool binds_nothing_useful = std::ranges::all_of(
        literal.gives, [&](Variable variable) { return bound[variable] || uses_left[variable] == 0; });
    JoinStep step = compile_step(literal, bound, catalog);
    step.one_match_is_enough = binds_nothing_useful;
    step.one_solution_is_enough = head_settled;
    plan.add(std::move(step));
  }

  for (std::size_t index = 0; index < known.size(); ++index) {
    if (!known[index]) plan.derived.push_back(compile_operand(rule.head.arguments[index], bound));
  }
  return plan;
}

}  // namespace ludex::relational
