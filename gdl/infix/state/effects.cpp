#include <algorithm>

#include "base/spelling.h"
#include "gdl/infix/state/state.h"
#include "gdl/infix/steps/scheduler.h"

namespace ludex::gdl::infix {
namespace {

using Kind = Syntax::Kind;

class Effect {
 public:
  Effect(const Syntax& effect, RuleBuilder trigger, Context& context)
      : effect_(effect), rule_(std::move(trigger)), context_(context), names_(context.names) {}

  void lower() {
    if (effect_.kind == Kind::step) return context_.scheduler->schedule(effect_, rule_);
    if (effect_.kind == Kind::change) return change_a_list();
    if (effect_.kind == Kind::negation && effect_.items.front().is_atom())
      return remove(effect_.items.front());
    if (effect_.is_binary(":=") || effect_.is_binary("+=") || effect_.is_binary("-=")) return assign();
    if (!effect_.is_atom()) {
      return context_.diagnostics.error(
          effect_.span, "{} is not an effect; {}", context_.quote(effect_),
          effect_.is_binary("=") ? "to assign, write :=" : "conditions go before ==>");
    }
    if (effect_.is_number() && names_.declares_anything) {
      return context_.diagnostics.error(effect_.span, "{} is a number, not an effect; a comma means &",
                                        effect_.text);
    }
    if (names_.operations.contains(signature_of(effect_))) {
      emit(call_relation(effect_, context_), rule_.terms(effect_.items));
    } else if (effect_.is("goto", 1) && !names_.phases.empty()) {
      go_to(effect_.items.front());
    } else if (effect_.is("sees", 2)) {
      tell();
    } else {
      add();
    }
  }

 private:
  void emit(RelationId relation, std::vector<Pattern> arguments) {
    rule_.emit(relation, std::move(arguments), effect_.span);
  }

  // See lists/collection.cpp.
  void change_a_list() {
    std::vector<Pattern> arguments = rule_.terms(effect_.items);
    std::vector<Pattern> tag = arguments;
    for (auto& variable : rule_.named_variables()) tag.push_back(std::move(variable.second));
    arguments.insert(arguments.end(), {context_.line_of(effect_.span), Pattern::of_place(effect_.span.offset),
                                       context_.compound("change", std::move(tag))});
    const RelationId relation = names_.relation(effect_, arguments.size());
    emit(relation, std::move(arguments));
  }

  void set(StateVariable& variable, std::vector<Pattern> arguments) {
    if (!variable.assigned) {
      variable.assigned =
          context_.program.add_relation(context_.program.terms->text(variable.functor), arguments.size() + 1);
    }
    arguments.push_back(context_.line_of(effect_.span));
    emit(*variable.assigned, std::move(arguments));
  }

  void add() {
    StateVariable* variable = names_.variable(effect_);
    if (variable != nullptr && variable->has_value) {
      return context_.diagnostics.error(effect_.span, "{0} has a value; write {0} := ...",
                                        context_.quote(effect_));
    }
    if (variable == nullptr) variable = names_.variable_with_value(effect_);
    if (variable != nullptr) return set(*variable, rule_.terms(effect_.items));
    emit(keyword::added, {rule_.structure(effect_)});
  }

  void remove(const Syntax& atom) {
    StateVariable* variable = names_.variable(atom);
    Pattern fact = rule_.structure(atom);
    if (variable != nullptr && variable->has_value) {
      std::vector<Pattern> arguments = arguments_of(fact, *context_.program.terms);
      arguments.push_back(rule_.fresh(atom.span));
      fact = make_compound(variable->functor, std::move(arguments), atom.span, *context_.program.terms);
    }
    // Whatever is left open matches every such fact of the state.
    if (!rule_.is_bound(fact)) rule_.holds(keyword::is_true, {fact}, atom.span);
    emit(keyword::deleted, {fact});
  }

  void assign() {
    const Syntax& target = effect_.items[0];
    const std::string& symbol = effect_.items[1].text;
    StateVariable* variable = names_.variable(target);
    if (variable == nullptr || !variable->has_value) {
      if (!context_.names_are_complete) return;
      return context_.diagnostics.error(target.span, "{} is not a var with a value{}", context_.quote(target),
                                        target.is_atom() ? names_.hint(target) : "");
    }
    std::vector<Pattern> arguments = rule_.terms(target.items);
    if (symbol == ":=") {
      arguments.push_back(rule_.term(effect_.items[2]));
      return set(*variable, std::move(arguments));
    }
    // If the var may get several in one step, lower_increments replaces this.
    Literal change;
    change.kind = symbol == "+=" ? Literal::Kind::add : Literal::Kind::subtract;
    change.arguments = {rule_.fresh(target.span), rule_.number(effect_.items[2])};
    change.span = effect_.span;
    arguments.push_back(change.arguments[0]);
    rule_.holds(keyword::is_true,
                {make_compound(variable->functor, arguments, target.span, *context_.program.terms)},
                target.span);
    arguments.back() = change.result.emplace(rule_.fresh(effect_.span));
    rule_.add(std::move(change));
    set(*variable, std::move(arguments));
  }

  // A phase's name means the phase here, even if a variable has the same name.
  void go_to(const Syntax& target) {
    std::vector<std::string> phases;
    for (const Syntax* phase : names_.phases) phases.push_back(phase->items.front().text);
    const bool named = target.kind == Kind::name && std::ranges::count(phases, target.text) > 0;
    const Pattern phase = named ? rule_.structure(target) : rule_.term(target);
    if (!named && phase.kind == Pattern::Kind::ground && !names_.parameters.contains(target.text)) {
      if (!context_.names_are_complete) return;
      return context_.diagnostics.error(target.span, "there is no phase {}{}", context_.quote(target),
                                        did_you_mean(target.text, phases));
    }
    if (const auto variable = names_.variables.find({"phase", 0}); variable != names_.variables.end()) {
      set(variable->second, {phase});
    }
  }

  void tell() {
    const bool everyone = effect_.items[0].is("all", 0);
    const Pattern role = everyone ? rule_.fresh(effect_.span) : rule_.term(effect_.items[0]);
    if (everyone) rule_.holds(context_.players, {role}, effect_.items[0].span);
    emit(keyword::sees, {role, rule_.term(effect_.items[1])});
  }

  const Syntax& effect_;
  RuleBuilder rule_;
  Context& context_;
  Names& names_;
};

}  // namespace

void lower_effects(const Syntax& effects, const RuleBuilder& trigger, Context& context) {
  for (const Syntax* effect : conjuncts_of(effects)) Effect(*effect, trigger, context).lower();
}

RelationId call_relation(const Syntax& operation, Context& context) {
  const auto [entry, added] = context.calls.try_emplace(signature_of(operation));
  if (!added) return entry->second;
  // No move can have the name of one of the front end's own.
  if (operation.text.starts_with('$'))
    return entry->second = context.names.relation(operation, operation.items.size());
  entry->second = context.program.add_relation(lower_case(operation.text), operation.items.size());
  RuleBuilder rule(context, operation.span);
  rule.mark_generated();
  const std::vector<Pattern> arguments = rule.fresh(operation.items.size(), operation.span);
  const Term functor = context.names.symbol(operation.text, operation.span);
  rule.holds(keyword::does,
             {rule.fresh(), make_compound(functor, arguments, operation.span, *context.program.terms)},
             operation.span);
  rule.emit(entry->second, arguments, operation.span);
  return entry->second;
}

}  // namespace ludex::gdl::infix
