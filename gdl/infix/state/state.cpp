#include "gdl/infix/state/state.h"

#include <algorithm>

namespace ludex::gdl::infix {
namespace {

using Kind = Syntax::Kind;
using Test = Literal::Kind;

// The rules behind one `var` or `setup`.
class VariableRules {
 public:
  VariableRules(const StateVariable& variable, Context& context)
      : variable_(variable),
        declaration_(*variable.declaration),
        span_(declaration_.span),
        context_(context),
        start_(context, span_) {
    for (const Syntax& domain : declaration_.items.front().items) domains_.push_back(&domain);
    if (variable.has_value) domains_.push_back(declaration_.part(Kind::domain));
    start_.mark_generated();
    columns_ = start_.fresh(domains_.size(), span_);
    key_.assign(columns_.begin(), columns_.begin() + static_cast<std::ptrdiff_t>(variable.arity));
    fact_ = fact_of(columns_);
  }

  void lower(RelationId given, RelationId bad_start) {
    if (declaration_.kind == Kind::setup) {
      RuleBuilder rule = start_;
      if (enumerate(rule, columns_.size())) rule.emit(keyword::setup, {fact_}, span_);
    } else if (const Syntax* value = declaration_.part(Kind::value)) {
      lower_default(*value, given);
    }
    RuleBuilder initial = start_;
    initial.holds(keyword::init, {fact_}, span_);
    check_range(initial, context_.line_of(span_), bad_start);
    if (variable_.assigned) lower_assignments(*variable_.assigned);
  }

 private:
  [[nodiscard]] Pattern fact_of(const std::vector<Pattern>& columns) const {
    return make_compound(variable_.functor, columns, span_, *context_.program.terms);
  }

  RelationId helper(const char* purpose, std::size_t arity) {
    return context_.program.add_relation(context_.program.terms->text(variable_.functor) + purpose, arity);
  }

  // Makes the first columns range over their domains.
  bool enumerate(RuleBuilder& rule, std::size_t count) const {
    for (std::size_t column = 0; column < count; ++column) {
      if (domains_[column]->is("any", 0)) {
        context_.diagnostics.error(domains_[column]->span,
                                   "every case needs a starting value here, so this cannot be any");
        return false;
      }
      rule.member(columns_[column], *domains_[column]);
    }
    return true;
  }

  // The declared value applies wherever `init` gives none.
  void lower_default(const Syntax& value, RelationId given) {
    if (!variable_.has_value) {
      return context_.diagnostics.error(value.span,
                                        "a var with a value needs a domain, as in: var {} : 0..9 = 0",
                                        context_.quote(declaration_.items.front()));
    }
    RuleBuilder rule = start_;
    if (!enumerate(rule, key_.size())) return;
    rule.none(span_, [&] { rule.holds(given, {fact_}, span_); });
    std::vector<Pattern> columns = key_;
    columns.push_back(rule.term(value));
    rule.emit(keyword::init, {fact_of(columns)}, span_);
  }

  // Reports a fault for each fact of `source` that is outside a domain.
  void check_range(const RuleBuilder& source, const Pattern& line, RelationId faults) {
    for (std::size_t column = 0; column < columns_.size(); ++column) {
      if (domains_[column]->is("any", 0)) continue;
      RuleBuilder rule = source;
      rule.none(span_, [&] { rule.member(columns_[column], *domains_[column]); });
      rule.emit(faults, {context_.compound("out_of_range", {fact_}), line}, span_);
    }
  }

  void lower_assignments(RelationId assigned) {
    RuleBuilder any_effect = start_;
    std::vector<Pattern> with_line = columns_;
    with_line.push_back(any_effect.fresh(span_));
    any_effect.holds(assigned, with_line, span_);
    check_range(any_effect, with_line.back(), keyword::fault);

    const RelationId proposed = helper("_becomes", columns_.size());
    any_effect.emit(proposed, columns_, span_);
    if (!variable_.increments.empty()) lower_sum(proposed);
    RuleBuilder accept = start_;
    accept.holds(proposed, columns_, span_);
    // This is what keeps the set of possible facts finite, so that the game can be grounded.
    for (std::size_t column = 0; column < columns_.size(); ++column)
      accept.member(columns_[column], *domains_[column]);
    accept.emit(keyword::added, {fact_}, span_);
    if (variable_.has_value) replace_old_value(proposed);
  }

  // The new value is the old one plus all the increments.
  void lower_sum(RelationId proposed) {
    RuleBuilder start = start_;
    std::vector<Pattern> increment = key_;
    increment.push_back(start.fresh(span_));
    const Pattern amount = increment.emplace_back(start.fresh(span_));
    std::vector<Pattern> any_increment = key_;
    std::ranges::copy(start.fresh(2, span_), std::back_inserter(any_increment));

    const RelationId increments = helper("_increments", increment.size());
    const RelationId summed = helper("_comes_to", columns_.size());
    for (const StateVariable::Increments& part : variable_.increments) {
      RuleBuilder rule = start;
      rule.holds(part.relation, increment, span_);
      rule.emit(increments, increment, span_);
      rule.holds(summed, columns_, span_);
      check_range(rule, context_.line_of(part.effect), keyword::fault);
    }

    RuleBuilder sum = start;
    sum.holds(increments, any_increment, span_);
    std::vector<Pattern> old = key_;
    old.push_back(sum.fresh(span_));
    const Pattern total = sum.fresh(span_);
    sum.holds(keyword::is_true, {fact_of(old)}, span_);
    sum.add({Test::sum, increments, increment, total, amount, span_, {}, {}});
    sum.add({Test::add, 0, {old.back(), total}, columns_.back(), {}, span_, {}, {}});
    sum.emit(summed, columns_, span_);
    RuleBuilder propose = start;
    propose.holds(summed, columns_, span_);
    propose.emit(proposed, columns_, span_);

    // Blanks don't multiply an increment, so they must not leave its amount in doubt.
    any_increment[key_.size()] = increment[key_.size()];
    start.holds(increments, any_increment, span_);
    forbid_several(start, increments, increment);
  }

  void forbid_several(RuleBuilder rule, RelationId relation, const std::vector<Pattern>& columns) {
    const Pattern one = Pattern::of_term(integer_term(1));
    rule.add({Test::several, relation, columns, one, one, span_, {}, {}});
    rule.emit(keyword::fault, {context_.compound("two_values", {fact_of(key_)}), context_.line_of(span_)},
              span_);
  }

  void replace_old_value(RelationId proposed) {
    const RelationId touched = helper("_changes", key_.size());
    RuleBuilder touch = start_;
    touch.holds(proposed, columns_, span_);
    touch.emit(touched, key_, span_);

    RuleBuilder remove = start_;
    remove.holds(touched, key_, span_);
    const RuleBuilder changed = remove;
    remove.holds(keyword::is_true, {fact_}, span_);
    remove.emit(keyword::deleted, {fact_}, span_);
    forbid_several(changed, proposed, columns_);
  }

  const StateVariable& variable_;
  const Syntax& declaration_;
  Span span_;
  Context& context_;
  RuleBuilder start_;
  std::vector<const Syntax*> domains_;
  std::vector<Pattern> columns_;  // the key, then any value
  std::vector<Pattern> key_;
  Pattern fact_;
};

void lower_frame(RelationId given, Context& context) {
  RuleBuilder start(context, {});
  start.mark_generated();
  const Pattern fact = start.fresh();
  const auto copy = [&](RelationId from, RelationId to) {
    RuleBuilder rule = start;
    rule.holds(from, {fact}, {});
    rule.emit(to, {fact}, {});
  };
  copy(given, keyword::init);
  copy(keyword::added, keyword::next);
  start.holds(keyword::is_true, {fact}, {});
  start.add(Test::fails, keyword::deleted, {fact}, {});
  start.emit(keyword::next, {fact}, {});
}

}  // namespace

void lower_mixed_names(Context& context) {
  for (const auto& [name, arity] : context.names.relations) {
    const Syntax atom{arity == 0 ? Kind::name : Kind::call, name, std::vector<Syntax>(arity), {}};
    if (!context.names.fluents.contains({name, arity})) continue;
    RuleBuilder rule(context, {});
    rule.mark_generated();
    const std::vector<Pattern> arguments = rule.fresh(arity, {});
    rule.holds(keyword::is_true,
               {make_compound(context.names.symbol(name, {}), arguments, {}, *context.program.terms)}, {});
    rule.emit(context.names.relation(atom, arity), arguments, {});
  }
}

void lower_state(RelationId given, Context& context) {
  // A fixed relation, so that it is worked out once and not at every step.
  const RelationId bad_start = context.program.add_relation("init", 2);
  context.program.given_start = given;
  context.program.bad_start = bad_start;
  for (const auto& [signature, variable] : context.names.variables) {
    VariableRules(variable, context).lower(given, bad_start);
    const bool is_phase = signature == Signature("phase", 0) && !context.names.phases.empty();
    context.program.declared_variables.push_back(
        {variable.functor, variable.arity, variable.has_value, is_phase, variable.declaration->span});
  }
  RuleBuilder report(context, {});
  report.mark_generated();
  const std::vector<Pattern> fault = report.fresh(2, {});
  if (const auto of_lists = context.names.internal.find({"$bad_start", 2});
      of_lists != context.names.internal.end()) {
    RuleBuilder copy = report;
    copy.holds(of_lists->second, fault, {});
    copy.emit(bad_start, fault, {});
  }
  report.holds(bad_start, fault, {});
  if (!context.names.variables.empty()) report.emit(keyword::fault, fault, {});
  lower_frame(given, context);
}

}  // namespace ludex::gdl::infix
