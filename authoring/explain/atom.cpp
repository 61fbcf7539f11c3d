#include "authoring/explain/atom.h"

#include <algorithm>

namespace ludex::explain {
namespace {

using gdl::Pattern;

bool match(const Pattern& pattern, Term term, Bindings& bindings, const TermStore& terms) {
  if (pattern.kind == Pattern::Kind::ground) return pattern.term == term;
  if (pattern.kind == Pattern::Kind::variable) {
    if (pattern.variable >= bindings.size()) bindings.resize(pattern.variable + 1, no_term);
    Term& value = bindings[pattern.variable];
    if (value == no_term) value = term;
    return value == term;
  }
  return terms.functor(term) == pattern.term &&
         std::ranges::equal(pattern.arguments, terms.arguments(term), [&](const Pattern& part, Term value) {
           return match(part, value, bindings, terms);
         });
}

bool match_partly(const Pattern& head, const Pattern& asked, Bindings& bindings, const TermStore& terms) {
  if (asked.kind == Pattern::Kind::ground) return match(head, asked.term, bindings, terms);
  if (asked.kind == Pattern::Kind::variable || head.kind == Pattern::Kind::variable) return true;
  if (head.kind == Pattern::Kind::ground) {
    Bindings of_asked;
    return match(asked, head.term, of_asked, terms);
  }
  return head.term == asked.term &&
         std::ranges::equal(head.arguments, asked.arguments, [&](const Pattern& a, const Pattern& b) {
           return match_partly(a, b, bindings, terms);
         });
}

}  // namespace

Atom Atom::of(gdl::RelationId relation, const Tuple& tuple) {
  Atom atom{relation, {}};
  for (const Term term : tuple) atom.arguments.push_back(Pattern::of_term(term));
  return atom;
}

Atom Atom::of(const gdl::Literal& literal, const Bindings& bindings, TermStore& terms) {
  Atom atom{literal.relation, {}};
  for (const Pattern& argument : literal.arguments)
    atom.arguments.push_back(substitute(argument, bindings, terms));
  return atom;
}

bool Atom::fits(const Tuple& tuple, const TermStore& terms) const {
  Bindings bindings;
  return std::ranges::equal(
      arguments, tuple, [&](const Pattern& part, Term value) { return match(part, value, bindings, terms); });
}

Pattern substitute(const Pattern& pattern, const Bindings& bindings, TermStore& terms) {
  if (pattern.kind == Pattern::Kind::ground) return pattern;
  if (pattern.kind == Pattern::Kind::variable) {
    const Term value = bindings[pattern.variable];
    return value == no_term ? pattern : Pattern::of_term(value, pattern.span);
  }
  Pattern result{Pattern::Kind::compound, pattern.term, 0, {}, pattern.span};
  Tuple ground;
  for (const Pattern& argument : pattern.arguments) {
    const Pattern& part = result.arguments.emplace_back(substitute(argument, bindings, terms));
    if (part.kind == Pattern::Kind::ground) ground.push_back(part.term);
  }
  if (ground.size() < pattern.arguments.size()) return result;
  return Pattern::of_term(terms.compound(pattern.term, ground), pattern.span);
}

Tuple tuple_of(const std::vector<Pattern>& patterns, const Bindings& bindings, TermStore& terms) {
  Tuple tuple;
  for (const Pattern& pattern : patterns) tuple.push_back(substitute(pattern, bindings, terms).term);
  return tuple;
}

std::optional<Bindings> match_head(const gdl::Rule& rule, const Atom& atom, const TermStore& terms) {
  Bindings bindings(rule.variable_count, no_term);
  for (std::size_t index = 0; index < atom.arguments.size(); ++index) {
    if (!match_partly(rule.head.arguments[index], atom.arguments[index], bindings, terms))
      return std::nullopt;
  }
  return bindings;
}

}  // namespace ludex::explain
