#include <algorithm>

#include "interpreter/export/bodies.h"
#include "interpreter/export/steps.h"

namespace ludex::exporting {
namespace {

bool is_restricted(const Pattern& argument, const Rule& rule, const gdl::Program& program) {
  const auto has_it = [&](const Literal& literal) {
    return std::ranges::count(literal.arguments, argument) > 0;
  };
  return argument.kind == Pattern::Kind::ground || has_it(rule.head) ||
         std::ranges::any_of(rule.body, [&](const Literal& literal) {
           return literal.kind == Literal::Kind::holds && !is_on_cycle(program, rule, literal) &&
                  has_it(literal);
         });
}

// A relation off the cycle that holds of the argument whenever the rule does.
RelationId add_bound(const Pattern& argument, const Rule& rule, Span span, Draft& draft,
                     Possibilities& possible) {
  const std::string remark =
      "Bounds on the arguments of recursive conditions, for the recursion restriction.";
  if (auto binders = binders_of(argument, rule, draft.program, Cycle::avoid)) {
    const RelationId bound = draft.add_relation("bound", 1, remark);
    draft.add_rule(rule, holds(bound, {argument}), std::move(*binders));
    return bound;
  }
  try {
    return draft.add_table("bound", 1, possible.values(rule, {argument}), span, remark);
  } catch (const LimitError& limit) {
    throw ungroundable(span, "to meet the recursion restriction this needs a table", limit);
  }
}

}  // namespace

void restrict_recursion(Draft& draft, Possibilities& possible) {
  const std::vector<Rule>& originals = possible.program().rules;
  for (std::size_t index = 0; index < originals.size(); ++index) {
    const Rule& original = originals[index];
    for (const Literal& literal : original.body) {
      if (!is_on_cycle(draft.program, original, literal)) continue;
      for (const Pattern& argument : literal.arguments) {
        if (is_restricted(argument, draft.program.rules[index], draft.program)) continue;
        const RelationId bound = add_bound(argument, original, place_of(literal, original), draft, possible);
        insert_filter(draft.program.rules[index], holds(bound, {argument}));
      }
    }
  }
}

}  // namespace ludex::exporting
