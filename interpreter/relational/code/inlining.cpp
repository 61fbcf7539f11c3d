#include "interpreter/relational/code/inlining.h"

#include <algorithm>

#include "interpreter/relational/planner.h"

namespace ludex::relational {
namespace {

bool is_compound(const Operand& operand) { return operand.kind == Operand::Kind::compound; }

// A limit that it reached would be blamed on the caller's rule.
bool can_reach_a_limit(const JoinStep& step) {
  return step.kind > gdl::Literal::Kind::at_most ||
         (step.table == nullptr && std::ranges::any_of(step.key, is_compound));
}

bool drops_a_variable(const JoinPlan& plan) {
  const auto is_dropped = [&](const JoinStep::Output& output) {
    return std::ranges::count(plan.rule->head.needs, output.operand.variable) == 0;
  };
  return std::ranges::any_of(plan.steps, [&](const JoinStep& step) {
    return !is_test(step) && std::ranges::any_of(step.outputs, is_dropped);
  });
}

}  // namespace

bool is_test(const JoinStep& step) {
  return step.kind == gdl::Literal::Kind::fails ||
         (step.kind == gdl::Literal::Kind::holds && (step.one_match_is_enough || step.outputs.empty()));
}

bool takes_any_match(const JoinStep& step) {
  return std::ranges::all_of(step.outputs, [](const JoinStep::Output& output) {
    return output.operand.kind == Operand::Kind::write;
  });
}

bool is_cheap(const JoinStep& step, const Catalog& catalog) {
  if (step.kind == gdl::Literal::Kind::between) return step.result.kind != Operand::Kind::write;
  if (step.kind > gdl::Literal::Kind::fails) return step.kind < gdl::Literal::Kind::count;
  if (step.table == nullptr || !takes_any_match(step)) return false;
  return is_test(step) ||
         (step.outputs.front().column + 1 == step.table->width() && catalog.holds_a_var(*step.table));
}

std::optional<JoinPlan> plan_to_inline(const JoinStep& step, Repeats repeats, Catalog& catalog) {
  constexpr std::size_t most_literals = 4;
  if (step.table != nullptr || step.procedure->recursive) return std::nullopt;
  const gdl::Program& program = catalog.database().program();
  const std::vector<std::size_t>& rules = program.relations[step.procedure->relation].rules;
  if (rules.size() != 1 || program.rules[rules.front()].body.size() > most_literals) return std::nullopt;

  JoinPlan plan = plan_rule(program.rules[rules.front()], step.procedure->known, catalog);
  const bool is_view = plan.steps.size() == 1 && takes_any_match(plan.steps.front());
  const bool worth_it = is_view || std::ranges::all_of(plan.steps, [&](const JoinStep& part) {
                          return is_cheap(part, catalog);
                        });
  if (!worth_it || std::ranges::any_of(plan.steps, can_reach_a_limit) ||
      std::ranges::any_of(plan.derived, is_compound) ||
      (repeats == Repeats::forbidden && drops_a_variable(plan)))
    return std::nullopt;
  return plan;
}

}  // namespace ludex::relational
