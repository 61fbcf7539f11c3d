#include "gdl/infix/visibility.h"

namespace ludex::gdl::infix {
namespace {

using Kind = Syntax::Kind;

void show_to_the_others(RuleBuilder& rule, const Pattern& move, Span span, Context& context) {
  const Pattern viewer = rule.fresh(span);
  rule.holds(context.players, {viewer}, span);
  rule.add(Literal::Kind::distinct, 0, {viewer, rule.mover()}, span);
  rule.emit(keyword::sees, {viewer, context.compound("did", {rule.mover(), move})}, span);
}

Pattern match_move(const Syntax& pattern, RuleBuilder& rule) {
  Pattern move = pattern.is_atom() ? rule.structure(pattern) : rule.term(pattern);
  rule.holds(keyword::does, {rule.bind_mover(), move}, pattern.span);
  return move;
}

}  // namespace

void lower_hide(const Syntax& sentence, RuleBuilder rule, RelationId hidden, Context& context) {
  const Syntax& subject = sentence.items.front();
  if (context.names.is_fluent(subject)) {
    return context.diagnostics.error(subject.span,
                                     "hide is for moves; a fact such as {} is unseen unless it is shown",
                                     context.quote(subject));
  }
  match_move(subject, rule);
  if (const Syntax* condition = sentence.part(Kind::body)) rule.condition(*condition);
  rule.emit(hidden, {rule.mover()}, subject.span);
  if (const Syntax* disguise = sentence.part(Kind::disguise)) {
    show_to_the_others(rule, disguise->is_atom() ? rule.structure(*disguise) : rule.term(*disguise),
                       disguise->span, context);
  }
}

void lower_show(const Syntax& sentence, RuleBuilder rule, Context& context) {
  const Syntax& subject = sentence.items.front();
  const Syntax& audience = *sentence.part(Kind::audience);
  const auto show = [&](RuleBuilder when, const Pattern& percept) {
    if (const Syntax* condition = sentence.part(Kind::body)) when.condition(*condition);
    const Pattern viewer = audience.is("all", 0) ? when.fresh(audience.span) : when.term(audience);
    when.holds(context.players, {viewer}, audience.span);
    when.emit(keyword::sees, {viewer, percept}, subject.span);
  };
  if (!context.names.is_fluent(subject)) {
    const Pattern move = match_move(subject, rule);
    return show(rule, context.compound("did", {rule.mover(), move}));
  }

  // The fact is shown as it is after the step: newly added, or kept.
  std::vector<Pattern> arguments = rule.terms(subject.items);
  const StateVariable* variable = context.names.variable(subject);
  if (variable != nullptr && variable->has_value) arguments.push_back(rule.fresh(subject.span));
  const Pattern fact = make_compound(context.names.symbol(subject.text, subject.span), std::move(arguments),
                                     subject.span, *context.program.terms);
  RuleBuilder kept = rule;
  rule.holds(keyword::added, {fact}, subject.span);
  show(rule, fact);
  kept.holds(keyword::is_true, {fact}, subject.span);
  kept.add(Literal::Kind::fails, keyword::deleted, {fact}, subject.span);
  show(kept, fact);
}

void lower_public_moves(RelationId hidden, Context& context) {
  RuleBuilder rule(context, {});
  rule.mark_generated();
  const Pattern move = rule.fresh();
  rule.holds(keyword::does, {rule.bind_mover(), move}, {});
  rule.add(Literal::Kind::fails, hidden, {rule.mover()}, {});
  show_to_the_others(rule, move, {}, context);
}

}  // namespace ludex::gdl::infix
