#include <algorithm>

#include "gdl/analysis/dependencies.h"
#include "interpreter/export/steps.h"

namespace ludex::exporting {
namespace {

bool names_a_stranger(const Draft& draft, RelationId relation) {
  const auto does_so = [&](const Literal& literal) {
    return literal.reads_relation() && literal.relation == relation &&
           literal.arguments[0].kind == Pattern::Kind::ground && !draft.is_role(literal.arguments[0].term);
  };
  return std::ranges::any_of(draft.program.rules, [&](const Rule& rule) {
    return does_so(rule.head) || std::ranges::any_of(rule.body, does_so);
  });
}

void check_goal_values(const Draft& draft) {
  for (const Rule& rule : draft.program.rules) {
    if (rule.head.relation != keyword::goal) continue;
    const Pattern& value = rule.head.arguments[1];
    if (value.kind == Pattern::Kind::variable) continue;
    if (value.kind == Pattern::Kind::ground && gdl::goal_value(value.term, draft.terms())) continue;
    throw Obstacle(place_of(rule.head, rule), "this goal is not a whole number from 0 to 100");
  }
}

}  // namespace

void place_keywords(Draft& draft) {
  check_goal_values(draft);
  std::erase_if(draft.program.rules, [](const Rule& rule) { return rule.head.relation == keyword::role; });
  for (const Term role : draft.program.roles)
    draft.add_rule({}, holds(keyword::role, {Pattern::of_term(role)}), {});

  // The author's base and input are left only where play reads them.
  draft.set_apart(keyword::base, "declared_base");
  draft.set_apart(keyword::input, "declared_input");

  draft.analyse();
  const std::vector<bool> beneath_init = relations_beneath(draft.program, {keyword::init});
  if (draft.is_read(keyword::init)) draft.set_apart_and_forward(keyword::init, "initially");
  if (draft.is_read(keyword::next)) draft.set_apart_and_forward(keyword::next, "afterwards");
  if (draft.is_read(keyword::sees) || names_a_stranger(draft, keyword::sees))
    draft.set_apart_and_forward(keyword::sees, "perceives");
  if (beneath_init[keyword::legal] || names_a_stranger(draft, keyword::legal))
    draft.set_apart_and_forward(keyword::legal, "allowed");
  if (beneath_init[keyword::goal] || names_a_stranger(draft, keyword::goal))
    draft.set_apart_and_forward(keyword::goal, "earns");
  if (beneath_init[keyword::terminal]) draft.set_apart_and_forward(keyword::terminal, "over");
}

}  // namespace ludex::exporting
