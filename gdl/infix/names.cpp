#include "gdl/infix/names.h"

#include <algorithm>

#include "base/spelling.h"
#include "gdl/infix/state/repetitions.h"
#include "gdl/infix/text/text_rules.h"

namespace ludex::gdl::infix {
namespace {

using Kind = Syntax::Kind;

template <class Visit>
void for_each_sentence(const std::vector<Syntax>& sentences, const Visit& visit) {
  for (const Syntax& sentence : sentences) {
    visit(sentence, false);
    for (const Syntax& inner : sentence.items) {
      if (inner.is_sentence()) visit(inner, sentence.kind == Kind::phase);
    }
  }
}

}  // namespace

Names::Names(const std::vector<Syntax>& sentences, Program& program, Diagnostics& diagnostics)
    : program_(program), diagnostics_(diagnostics) {
  for_each_sentence(sentences, [&](const Syntax& sentence, bool in_phase) { gather(sentence, in_phase); });
  declare_phases();
  random_is_implied |= relations.contains({"$drawing", 0}) && !role_words.contains("random");
  for_each_sentence(sentences, [&](const Syntax& sentence, bool) { gather_effects(sentence); });
  if (!program_.persistent) fluents.clear();
  declare_repetitions(sentences, *this);
}

void Names::gather(const Syntax& sentence, bool in_phase) {
  if (text_word_of(sentence)) return;
  declares_anything |= sentence.kind > Kind::operation && sentence.kind < Kind::test;
  switch (sentence.kind) {
    case Kind::rule: return gather_rule(sentence.items.front());
    case Kind::operation:
      program_.persistent = true;
      declares_anything |= sentence.items.front().kind == Kind::step;
      if (!in_phase && sentence.items.front().is_atom())
        operations.insert(signature_of(sentence.items.front()));
      return;
    case Kind::param: return declare_parameter(sentence);
    case Kind::setup:
      if (setup != nullptr) diagnostics_.error(sentence.span, "a game can have only one setup");
      setup = &sentence;
      conceals = true;
      [[fallthrough]];
    case Kind::var: return declare_variable(sentence);
    case Kind::hide:
    case Kind::show: conceals = true; return;
    case Kind::phase: return phases.push_back(&sentence);
    default: return;
  }
}

void Names::gather_rule(const Syntax& head) {
  if (head.is_binary("=") && head.items[0].is_atom()) {
    declares_anything |= !head.items[2].is_text();
    functions.insert(signature_of(head.items[0]));
    relations.emplace(head.items[0].text, head.items[0].items.size() + 1);
  }
  if (!head.is_atom()) return;
  relations.insert(signature_of(head));
  program_.persistent |= head.is("legal", 1);
  if (head.is("role", 1)) for_each_node(head, [&](const Syntax& node) { role_words.insert(node.text); });
}

// In Stanford's dialect a fluent is whatever the state starts with or an effect changes.
void Names::gather_effects(const Syntax& sentence) {
  const auto note_fluent = [&](const Syntax& atom) {
    if (atom.is_atom() && variable(atom) == nullptr && variable_with_value(atom) == nullptr) {
      fluents.insert(signature_of(atom));
    }
  };
  if (sentence.kind == Kind::rule && (sentence.items[0].is("init", 1) || sentence.items[0].is("base", 1))) {
    note_fluent(sentence.items[0].items[0]);
  }
  if (sentence.kind != Kind::operation) return;
  for (const Syntax* effect : conjuncts_of(*sentence.part(Kind::effects))) {
    if (effect->kind == Kind::negation) {
      note_fluent(effect->items.front());
    } else if (effect->is_atom() && operations.contains(signature_of(*effect))) {
      called.insert(signature_of(*effect));
    } else if (!effect->is("sees", 2) && (phases.empty() || !effect->is("goto", 1))) {
      note_fluent(*effect);
    }
  }
}

void Names::declare_variable(const Syntax& sentence) {
  program_.persistent = true;
  const Syntax& head = sentence.items.front();
  const StateVariable declared{
      &sentence, symbol(head.text, head.span), head.items.size(), sentence.part(Kind::domain) != nullptr, {}};
  const auto same_name = variables.lower_bound({head.text, 0});
  if (same_name != variables.end() && same_name->first.first == head.text) {
    diagnostics_.error(head.span, "{} is already declared on line {}", head.text,
                       program_.source->line_number(same_name->second.declaration->span));
    return;
  }
  variables.emplace(signature_of(head), declared);
}

// A library's parameter is a default, which the game's own declaration replaces.
void Names::declare_parameter(const Syntax& sentence) {
  const Syntax& name = sentence.items.front();
  const auto [entry, added] = parameters.try_emplace(name.text, &sentence);
  if (added || program_.source->in_library(sentence.span)) return;
  if (!program_.source->in_library(entry->second->span)) {
    diagnostics_.error(name.span, "{} is already declared on line {}", name.text,
                       program_.source->line_number(entry->second->span));
  }
  entry->second = &sentence;
}

// As if the file had `var phase : {first, second, ...} = first`.
void Names::declare_phases() {
  if (phases.empty()) return;
  const Span span = phases.front()->span;
  Syntax names{Kind::set, {}, {}, span};
  for (const Syntax* phase : phases) {
    const Syntax& name = phase->items.front();
    if (std::ranges::count(names.items, name.text, &Syntax::text) > 0) {
      diagnostics_.error(name.span, "there is already a phase {}", name.text);
    }
    names.items.push_back({Kind::symbol, name.text, {}, name.span});
    random_is_implied |= phase->part(Kind::audience)->is("random", 0) && !role_words.contains("random");
  }
  const Syntax first = names.items.front();
  phase_declaration_ = {Kind::var, {}, {}, span};
  phase_declaration_.items = {
      {Kind::name, "phase", {}, span}, {Kind::domain, {}, {names}, span}, {Kind::value, {}, {first}, span}};
  declare_variable(phase_declaration_);
}

Term Names::symbol(const std::string& name, Span span) {
  const auto [entry, added] = symbols_.try_emplace(name);
  if (!added) return entry->second;
  std::string folded = lower_case(name);
  auto& [first, count] = spellings_.try_emplace(folded, span, 0).first->second;
  if (++count > 1) {
    folded += fmt::format("~{}", count);
    diagnostics_.warning(
        span,
        "{} differs only in letter case from a name on line {}; they stay apart, and this one is written {}",
        name, program_.source->line_number(first), folded);
  }
  return entry->second = program_.terms->symbol(folded);
}

RelationId Names::relation(const Syntax& atom, std::size_t arity) {
  if (atom.text.starts_with('$')) {
    const auto [entry, added] = internal.try_emplace({atom.text, arity});
    if (added) entry->second = program_.add_relation(lower_case(atom.text.substr(1)), arity);
    return entry->second;
  }
  return program_.relation_named(program_.terms->text(symbol(atom.text, atom.span)), arity);
}

StateVariable* Names::variable(const Syntax& atom) {
  const auto found = atom.is_atom() ? variables.find(signature_of(atom)) : variables.end();
  return found == variables.end() ? nullptr : &found->second;
}

StateVariable* Names::variable_with_value(const Syntax& atom) {
  const auto found =
      atom.kind == Kind::call ? variables.find({atom.text, atom.items.size() - 1}) : variables.end();
  return found != variables.end() && found->second.has_value ? &found->second : nullptr;
}

bool Names::is_fluent(const Syntax& atom) {
  return variable(atom) != nullptr || variable_with_value(atom) != nullptr ||
         (atom.is_atom() && fluents.contains(signature_of(atom)));
}

bool Names::is_defined(const Syntax& atom) {
  return is_fluent(atom) || relations.contains(signature_of(atom)) || atom.text.starts_with('$');
}

std::string Names::hint(const Syntax& atom) const {
  // Each search is over all the names, and nobody reads this far.
  if (diagnostics_.all().size() > limits::errors) return "";
  std::vector<Signature> known(relations.begin(), relations.end());
  known.insert(known.end(), fluents.begin(), fluents.end());
  known.insert(known.end(), operations.begin(), operations.end());
  for (const auto& variable : variables) known.push_back(variable.first);
  for (const auto& parameter : parameters) known.emplace_back(parameter.first, 0);
  std::vector<std::string> others;
  for (const auto& [name, arity] : known) {
    if (name.starts_with('$')) continue;
    if (name != atom.text) {
      others.push_back(name);
    } else if (arity != atom.items.size()) {
      return fmt::format("; elsewhere {} has {} argument{}", name, arity, arity == 1 ? "" : "s");
    }
  }
  return did_you_mean(atom.text, others);
}

}  // namespace ludex::gdl::infix
