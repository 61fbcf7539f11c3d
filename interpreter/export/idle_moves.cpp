#include "interpreter/export/steps.h"

namespace ludex::exporting {

void add_idle_moves(Draft& draft) {
  if (draft.is_read(keyword::legal)) draft.set_apart_and_forward(keyword::legal, "allowed");
  const Pattern idle = Pattern::of_term(draft.idle_move);
  for (Rule& rule : draft.program.rules) {
    std::set<gdl::Variable> any_move;
    for (const Literal& literal : rule.body) {
      if (literal.kind != Literal::Kind::holds || literal.relation != keyword::does) continue;
      if (literal.arguments[1].kind == Pattern::Kind::variable)
        any_move.insert(literal.arguments[1].variable);
    }
    // A negated does needs no such guard, since now nothing can bind a variable to the idle move.
    for (const gdl::Variable move : any_move) rule.body.push_back(distinct(Pattern::of_variable(move), idle));
    if (rule.head.relation == keyword::legal)
      rule.body.insert(rule.body.begin(), holds(keyword::acts, {rule.head.arguments.front()}));
  }
  Rule scope;
  const Pattern role = new_variable(scope, "role");
  draft.add_rule(scope, holds(keyword::legal, {role, idle}),
                 {holds(keyword::role, {role}), fails(keyword::acts, {role})});
  draft.add_remark(keyword::legal, "A role that does not act has one move, which no rule notices.");
}

}  // namespace ludex::exporting
