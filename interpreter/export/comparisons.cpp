#include <algorithm>

#include "interpreter/export/bodies.h"
#include "interpreter/export/steps.h"

namespace ludex::exporting {
namespace {

using Kind = Literal::Kind;

Patterns parts_of(const Pattern& pattern, const TermStore& terms) {
  if (pattern.kind != Pattern::Kind::ground) return pattern.arguments;
  Patterns parts;
  for (const Term argument : terms.arguments(pattern.term)) parts.push_back(Pattern::of_term(argument));
  return parts;
}

void substitute(Pattern& pattern, gdl::Variable variable, const Pattern& value, TermStore& terms) {
  if (pattern.kind == Pattern::Kind::variable && pattern.variable == variable) {
    pattern = value;
  } else if (pattern.kind == Pattern::Kind::compound) {
    Tuple ground;
    for (Pattern& argument : pattern.arguments) {
      substitute(argument, variable, value, terms);
      if (argument.kind == Pattern::Kind::ground) ground.push_back(argument.term);
    }
    if (ground.size() == pattern.arguments.size())
      pattern = Pattern::of_term(terms.compound(pattern.term, ground), pattern.span);
  }
}

// Rewrites the rule so that a and b are one term, perhaps by adding tests of their parts. False if they can't
// be.
bool unify(Pattern a, Pattern b, Rule& rule, TermStore& terms) {
  if (a == b) return true;
  if (b.kind == Pattern::Kind::variable) std::swap(a, b);
  if (a.kind == Pattern::Kind::variable) {
    if (std::ranges::count(gdl::variables_of({b}), a.variable) > 0) return false;
    for (Pattern& argument : rule.head.arguments) substitute(argument, a.variable, b, terms);
    for (Literal& literal : rule.body) {
      for (Pattern& argument : literal.arguments) substitute(argument, a.variable, b, terms);
    }
    return true;
  }
  const Patterns left = parts_of(a, terms);
  const Patterns right = parts_of(b, terms);
  if (terms.functor(a.term) != terms.functor(b.term) || left.size() != right.size()) return false;
  for (std::size_t part = 0; part < left.size(); ++part) {
    rule.body.push_back(distinct(left[part], right[part]));
    rule.body.back().kind = Kind::same;
  }
  return true;
}

// False if the rule can never hold.
bool remove_equalities(Rule& rule, TermStore& terms) {
  for (;;) {
    const auto equality = std::ranges::find(rule.body, Kind::same, &Literal::kind);
    if (equality == rule.body.end()) return true;
    const Patterns sides = equality->arguments;
    rule.body.erase(equality);
    if (!unify(sides[0], sides[1], rule, terms)) return false;
  }
}

// Some programs compare only constants and variables, so a helper relation binds a variable to the term.
class CompoundTerms {
 public:
  explicit CompoundTerms(Draft& draft) : draft_(draft) {}

  void replace_in(Rule& rule) {
    for (std::size_t index = 0; index < rule.body.size(); ++index) {
      for (std::size_t side = 0; side < 2 && rule.body[index].kind == Kind::distinct; ++side) {
        const Pattern term = rule.body[index].arguments[side];
        if (parts_of(term, draft_.terms()).empty()) continue;
        const Patterns variables = as_patterns(gdl::variables_of({term}));
        const RelationId builder = builder_of(term, variables, rule);
        const Pattern whole = new_variable(rule, "term");
        rule.body[index].arguments[side] = whole;
        rule.body.push_back(holds(builder, joined(variables, {whole})));
      }
    }
  }

 private:
  RelationId builder_of(const Pattern& term, const Patterns& variables, const Rule& rule) {
    if (variables.empty() && of_ground_.contains(term.term)) return of_ground_[term.term];
    const RelationId builder = draft_.add_relation(
        "term", variables.size() + 1, "Terms for distinct, which may compare only constants and variables.");
    if (variables.empty()) of_ground_[term.term] = builder;
    draft_.add_rule(rule, holds(builder, joined(variables, {term})),
                    binders_of(term, rule, draft_.program, Cycle::allow).value_or(std::vector<Literal>{}));
    return builder;
  }

  Draft& draft_;
  std::map<Term, RelationId> of_ground_;
};

}  // namespace

void simplify_comparisons(Draft& draft) {
  std::vector<Rule> rules;
  for (Rule& rule : draft.program.rules) {
    if (remove_equalities(rule, draft.terms())) rules.push_back(std::move(rule));
  }
  draft.program.rules = std::move(rules);
  draft.analyse();

  CompoundTerms compound_terms(draft);
  // By index and by value, since rules are added on the way.
  for (std::size_t index = 0, count = draft.program.rules.size(); index < count; ++index) {
    if (draft.program.rules[index].body.empty()) continue;
    Rule rule = draft.program.rules[index];
    compound_terms.replace_in(rule);
    rule.trace_variables();
    put_filters_after_binders(rule);
    draft.program.rules[index] = std::move(rule);
  }
}

}  // namespace ludex::exporting
