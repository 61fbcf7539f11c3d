#include "gdl/infix/state/call_chains.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <utility>

#include "base/graph.h"
#include "base/limits.h"
#include "base/spelling.h"

namespace ludex::gdl::infix {
namespace {

using Patterns = std::vector<Pattern>;

Patterns concatenated(Patterns first, const Patterns& second) {
  first.insert(first.end(), second.begin(), second.end());
  return first;
}

// The text of a sentence, without its layout, the names of its variables or the order of its conditions.
std::string shape_of(const Syntax& syntax) {
  std::vector<std::string> parts;
  for (const Syntax& item : syntax.items) parts.push_back(shape_of(item));
  if (syntax.kind == Syntax::Kind::conjunction || syntax.kind == Syntax::Kind::disjunction)
    std::ranges::sort(parts);
  return fmt::format("{}({})", syntax.kind == Syntax::Kind::variable ? "_" : syntax.text,
                     fmt::join(parts, ","));
}

// New variables, which become columns of the head.
Patterns add_columns(CallChain& chain, std::size_t count, const std::string& name = "") {
  Patterns columns;
  while (columns.size() < count) {
    columns.push_back(Pattern::of_variable(chain.rule.variable_count++));
    chain.rule.head.arguments.push_back(columns.back());
    chain.column_names.push_back(name);
  }
  chain.rule.variable_names.resize(chain.rule.variable_count);
  return columns;
}

void prepend_condition(CallChain& chain, RelationId relation, Patterns arguments) {
  chain.rule.body.insert(chain.rule.body.begin(), chain.condition(relation, std::move(arguments)));
}

// Takes from the program the rules that emitting one makes.
std::vector<Rule> emit_aside(RuleBuilder& rule, RelationId relation, Patterns head, Span span,
                             Program& program) {
  const auto before = std::ssize(program.rules);
  rule.emit(relation, std::move(head), span);
  const auto own = std::stable_partition(program.rules.begin() + before, program.rules.end(),
                                         [&](const Rule& made) { return made.head.relation != relation; });
  std::vector<Rule> rules(std::make_move_iterator(own), std::make_move_iterator(program.rules.end()));
  program.rules.erase(own, program.rules.end());
  return rules;
}

}  // namespace

CallChains::CallChains(const std::vector<EffectRule>& operations, Context& context) : context_(context) {
  Names& names = context.names;
  for (const EffectRule& operation : operations) {
    for (const Syntax* effect : operation.effects()) {
      if (effect->is_atom() && names.operations.contains(signature_of(*effect))) {
        callers_[signature_of(*effect)].push_back(
            &sites_.emplace_back(EffectSite{&operation, effect, nullptr}));
        continue;
      }
      StateVariable* variable = effect->kind == Syntax::Kind::comparison
                                    ? names.variable(effect->items.front())
                                    : names.variable_with_value(*effect);
      if (variable != nullptr) sites_.push_back({&operation, effect, variable});
    }
  }
  find_recursions();
  for (const Rule& rule : context.program.rules) {
    for (const Pattern& argument : rule.head.arguments) note_terms(argument);
    for (const Literal& literal : rule.body) {
      if (literal.reads_relation() && literal.relation == keyword::does) continue;
      for (const Pattern& argument : literal.arguments) note_terms(argument);
    }
  }
}

void CallChains::note_terms(const Pattern& pattern) {
  if (pattern.kind == Pattern::Kind::variable) return;
  const Patterns arguments = arguments_of(pattern, *context_.program.terms);
  terms_.emplace(context_.program.terms->functor(pattern.term), arguments.size());
  for (const Pattern& argument : arguments) note_terms(argument);
}

void CallChains::find_recursions() {
  for (const auto& entry : callers_)
    component_.emplace(entry.first, static_cast<std::uint32_t>(component_.size()));
  std::vector<Dependency> calls;
  for (const EffectSite& site : sites_) {
    if (site.variable != nullptr || !site.operation->call) continue;
    calls.emplace_back(component_.at(signature_of(site.operation->sentence->items.front())),
                       component_.at(signature_of(*site.effect)));
  }
  const std::vector<std::uint32_t> components = strong_components(component_.size(), calls);
  for (auto& entry : component_) entry.second = components[entry.second];
}

bool CallChains::stays_in_recursion(const EffectSite& call) const {
  return call.operation->call && component_.at(signature_of(call.operation->sentence->items.front())) ==
                                     component_.at(signature_of(*call.effect));
}

RelationId CallChains::define(EffectSite& site) {
  if (site.relation) return *site.relation;
  const Syntax& effect = *site.effect;
  RuleBuilder rule = site.operation->conditions;
  const Syntax& subject = effect.is_atom() ? effect : effect.items.front();
  Patterns results = site.is_whole_sentence() ? Patterns() : rule.terms(subject.items);
  if (site.is_increment()) {
    // What the sentence leaves open matches every such var.
    const Pattern fact =
        make_compound(site.variable->functor, concatenated(results, {rule.fresh(effect.span)}), effect.span,
                      *context_.program.terms);
    const Syntax negated{Syntax::Kind::minus, {}, {effect.items[2]}, effect.span};
    const Pattern amount = rule.number(effect.is_binary("+=") ? effect.items[2] : negated);
    if (!std::ranges::all_of(results, [&](const Pattern& argument) { return rule.is_bound(argument); }))
      rule.holds(keyword::is_true, {fact}, effect.items.front().span);
    results.push_back(amount);
  } else if (site.variable != nullptr) {
    if (!effect.is_atom()) rule.term(effect.items[2]);  // without a value, the effect does not apply
    results.resize(site.variable->arity);
  }
  Patterns columns = concatenated(site.operation->call.value_or(Patterns{}), results);
  for (auto& [name, variable] : rule.named_variables()) {
    site.names.push_back(name);
    columns.push_back(std::move(variable));
  }
  const std::string& name = subject.text;
  const RelationId relation = context_.program.add_relation(
      lower_case(name.substr(name.starts_with('$') ? 1 : 0)) + "_effect", columns.size());
  drafts_[relation] = emit_aside(rule, relation, std::move(columns), effect.span, context_.program);
  return site.relation.emplace(relation);
}

// (arguments of a call of `entry`, arguments of a call of `inner` that follows from it within their
// recursion). It is a set, so a recursion that comes back to a call does not make it again.
RelationId CallChains::calls_beneath(const Signature& entry, const Signature& inner) {
  const auto [known, added] = calls_beneath_.try_emplace({entry, inner});
  if (!added) return known->second;
  const RelationId relation = known->second =
      context_.program.add_relation(lower_case(inner.first) + "_follows", entry.second + inner.second);
  RuleBuilder start(context_, {});
  start.mark_generated();
  const Patterns first = start.fresh(entry.second, {});
  const auto add = [&](RuleBuilder& rule, const Patterns& last) {
    std::ranges::move(emit_aside(rule, relation, concatenated(first, last), {}, context_.program),
                      std::back_inserter(drafts_[relation]));
  };
  if (entry == inner) {
    RuleBuilder rule = start;
    rule.holds(context_.calls.at(entry), first, {});
    add(rule, first);
  }
  for (EffectSite* call : callers_.at(inner)) {
    if (!stays_in_recursion(*call)) continue;
    const Signature caller = signature_of(call->operation->sentence->items.front());
    RuleBuilder rule = start;
    const Patterns before = rule.fresh(caller.second, {});
    const Patterns after = rule.fresh(inner.second, {});
    rule.holds(calls_beneath(entry, caller), concatenated(first, before), {});
    const RelationId made = define(*call);
    rule.holds(made, concatenated(concatenated(before, after), rule.fresh(call->names.size(), {})), {});
    add(rule, after);
  }
  return relation;
}

void CallChains::end_at(EffectSite& site, std::size_t results) {
  CallChain chain;
  chain.end = &site;
  chain.rule.generated = true;
  chain.rule.span = chain.rule.head.span = site.effect->span;
  add_columns(chain, 1, "mover");
  const Patterns columns = add_columns(chain, results);
  extend(std::move(chain), site, columns);
}

std::vector<CallChain> CallChains::to(const StateVariable& variable) {
  links_ = 0;
  for (EffectSite& site : sites_) {
    if (site.variable == &variable) end_at(site, variable.arity + (site.is_increment() ? 1 : 0));
  }
  std::ranges::stable_sort(found_, {}, &CallChain::shape);
  return std::exchange(found_, {});
}

std::vector<CallChain> CallChains::to(const EffectRule& operation) {
  links_ = 0;
  end_at(sites_.emplace_back(EffectSite{&operation, operation.sentence, nullptr}), 0);
  std::ranges::stable_sort(found_, {}, &CallChain::shape);
  return std::exchange(found_, {});
}

void CallChains::extend(CallChain chain, EffectSite& site, const Patterns& results) {
  if (++links_ > limits::call_chains || chain.rule.body.size() > limits::nesting) {
    throw LimitError(
        fmt::format("the calls that lead to this are more than the limit of {}, or nest deeper than {}",
                    limits::call_chains, limits::nesting));
  }
  const EffectRule& operation = *site.operation;
  const Syntax& head = operation.sentence->items.front();
  const RelationId relation = define(site);
  const Patterns inputs = add_columns(chain, operation.call ? head.items.size() : 0);
  Patterns columns = concatenated(inputs, results);
  for (const std::string& name : site.names) {
    // An increment is for the mover who began the calls. Any other effect is for every role that acts.
    const bool is_first_mover =
        name == "mover" && (!operation.call || chain.end->is_increment() || chain.end->is_whole_sentence());
    columns.push_back(is_first_mover ? chain.rule.head.arguments.front()
                                     : add_columns(chain, 1, &site == chain.end ? name : "").front());
    chain.passes_mover |= is_first_mover && operation.call;
  }
  prepend_condition(chain, relation, std::move(columns));
  if (&site != chain.end) chain.calls.push_back(site.effect);
  chain.shape += shape_of(*site.effect) + shape_of(*operation.sentence);
  if (!operation.call) {
    chain.actors = operation.actors;
    if (operation.phase != nullptr) {
      // It follows from the move, but what the phase says of its actor helps to tell chains apart.
      chain.rule.body.push_back(chain.condition(operation.actors, {chain.rule.head.arguments.front()}));
      chain.shape += operation.phase->items.front().text;
    }
    return found_.push_back(std::move(chain));
  }

  const Signature called = signature_of(head);
  const auto recurs = [&](const EffectSite* call) { return stays_in_recursion(*call); };
  if (std::ranges::none_of(callers_.at(called), recurs)) return extend_by_callers(chain, called, inputs);
  for (const auto& [entry, component] : component_) {
    if (component != component_.at(called)) continue;
    CallChain entered = chain;
    entered.recurs = true;
    const Patterns first = add_columns(entered, entry.second);
    prepend_condition(entered, calls_beneath(entry, called), concatenated(first, inputs));
    extend_by_callers(entered, entry, first);
  }
}

void CallChains::extend_by_callers(const CallChain& chain, const Signature& called,
                                   const Patterns& arguments) {
  // A move of the same name sets it off too.
  if (const Term name = context_.names.symbol(called.first, {}); terms_.contains({name, called.second})) {
    CallChain& played = found_.emplace_back(chain);
    prepend_condition(
        played, keyword::does,
        {chain.rule.head.arguments.front(), make_compound(name, arguments, {}, *context_.program.terms)});
  }
  for (EffectSite* call : callers_.at(called)) {
    if (!stays_in_recursion(*call)) extend(chain, *call, arguments);
  }
}

void CallChains::keep(Rule rule) {
  for (const Literal& literal : rule.body) {
    auto draft = drafts_.extract(literal.reads_relation() ? literal.relation : keyword::role);
    if (draft.empty()) continue;
    for (Rule& needed : draft.mapped()) keep(std::move(needed));
  }
  rule.trace_variables();
  context_.program.rules.push_back(std::move(rule));
}

}  // namespace ludex::gdl::infix
