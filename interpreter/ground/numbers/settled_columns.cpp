#include "interpreter/ground/numbers/settled_columns.h"

#include <algorithm>

#include "interpreter/ground/numbers/number_columns.h"
#include "interpreter/relational/evaluator.h"
#include "interpreter/relational/planner.h"

namespace ludex::relational {
namespace {

using gdl::Literal;
using gdl::Pattern;

// The front end's check of a var's value: fault(out_of_range(name(..., V)), _) :- ..., ~in_domain(V).
// Returns that last literal.
const Literal* domain_test_of(const gdl::Rule& rule, const gdl::Program& program) {
  const Pattern& description = rule.head.arguments.front();
  if (!rule.generated || description.arguments.size() != 1) return nullptr;
  const Pattern& fact = description.arguments.front();
  const bool is_var = std::ranges::any_of(program.declared_variables, [&](const gdl::DeclaredVariable& var) {
    return var.has_value && var.functor == fact.term && var.arity + 1 == fact.arguments.size();
  });
  const auto test = std::ranges::find_if(rule.body, [&](const Literal& literal) {
    return is_var && literal.kind == Literal::Kind::fails &&
           literal.arguments == std::vector{fact.arguments.back()};
  });
  return test == rule.body.end() ? nullptr : &*test;
}

// The bounds of a domain that is a range. They may be calculated from fixed relations.
std::optional<ValueSet::Run> range_of_domain(gdl::RelationId domain, const Database& database,
                                             WorkMeter& meter) {
  const gdl::Program& program = database.program();
  if (program.relations[domain].rules.size() != 1) return std::nullopt;
  gdl::Rule bounds = program.rules[program.relations[domain].rules.front()];
  const auto range = std::ranges::find_if(bounds.body, [&](const Literal& literal) {
    return literal.kind == Literal::Kind::between && literal.result == bounds.head.arguments.front();
  });
  if (range == bounds.body.end()) return std::nullopt;
  bounds.head.arguments = range->arguments;
  bounds.body.erase(range);
  std::erase_if(bounds.body, [](const Literal& literal) { return literal.borrowed; });
  if (std::ranges::any_of(bounds.body,
                          [&](const Literal& literal) { return changes_in_play(literal, program); }))
    return std::nullopt;
  bounds.trace_variables();

  QueryEvaluator evaluator(database, meter);
  const JoinPlan plan = plan_rule(bounds, Bound(2), evaluator.catalog());
  std::vector<Term> registers(plan.registers);
  std::vector<ValueSet::Run> runs;
  evaluator.for_each_solution(plan.steps, registers.data(), [&] {
    const Term first = build(plan.derived[0], registers.data(), *program.terms);
    const Term last = build(plan.derived[1], registers.data(), *program.terms);
    if (is_integer(first) && is_integer(last)) runs.push_back({integer_value(first), integer_value(last)});
  });
  return runs.size() == 1 ? std::optional(runs.front()) : std::nullopt;
}

bool is_read(gdl::RelationId relation, const gdl::Program& program) {
  return std::ranges::any_of(program.rules, [&](const gdl::Rule& rule) {
    return std::ranges::any_of(rule.body, [&](const Literal& literal) {
      return literal.reads_relation() && literal.relation == relation;
    });
  });
}

}  // namespace

SettledColumns find_settled_columns(const Database& database, WorkMeter& meter) {
  const gdl::Program& program = database.program();
  SettledColumns settled;
  if (!is_read(gdl::keyword::goal, program)) settled[gdl::keyword::goal] = {1, {0, 100}};
  for (const std::size_t index : program.relations[gdl::keyword::fault].rules) {
    const gdl::Rule& rule = program.rules[index];
    const Literal* test = domain_test_of(rule, program);
    if (test == nullptr) continue;
    for (const Literal& source : rule.body) {
      const auto value = std::ranges::find(source.arguments, test->arguments.front());
      if (source.kind != Literal::Kind::holds || value == source.arguments.end() || source.borrowed ||
          !program.relations[source.relation].helper || settled.contains(source.relation))
        continue;
      if (const std::optional<ValueSet::Run> range = range_of_domain(test->relation, database, meter))
        settled[source.relation] = {static_cast<Column>(value - source.arguments.begin()), *range};
    }
  }
  return settled;
}

}  // namespace ludex::relational
