#include "gdl/equalities.h"

#include <algorithm>

#include "base/errors.h"
#include "gdl/formula.h"

namespace ludex::gdl {
namespace {

class Unifier {
 public:
  Unifier(const Rule& rule, TermStore& terms) : rule_(rule), terms_(terms), values_(rule.variable_count) {}

  bool unify(const Pattern& left, const Pattern& right) {
    Pattern a = resolved(left);
    Pattern b = resolved(right);
    if (a == b) return true;
    // The author's variable is the one to keep, for messages.
    if (b.kind == Pattern::Kind::variable &&
        (a.kind != Pattern::Kind::variable || rule_.variable_names[b.variable].empty())) {
      std::swap(a, b);
    }
    if (a.kind == Pattern::Kind::variable) {
      if (std::ranges::count(variables_of({b}), a.variable) > 0) return false;
      values_[a.variable] = std::move(b);
      return true;
    }
    return terms_.functor(a.term) == terms_.functor(b.term) &&
           std::ranges::equal(arguments_of(a, terms_), arguments_of(b, terms_),
                              [&](const Pattern& x, const Pattern& y) { return unify(x, y); });
  }

  Pattern resolved(const Pattern& pattern, std::size_t depth = 0) {
    if (++work_ > limits::literals_per_program || depth > limits::literals_per_rule) {
      throw LimitError("the equalities of this rule build too large a term");
    }
    if (pattern.kind == Pattern::Kind::ground) return pattern;
    if (pattern.kind == Pattern::Kind::variable) {
      const std::optional<Pattern>& value = values_[pattern.variable];
      return value ? resolved(*value, depth + 1) : pattern;
    }
    std::vector<Pattern> arguments;
    for (const Pattern& argument : pattern.arguments) arguments.push_back(resolved(argument, depth + 1));
    return make_compound(pattern.term, std::move(arguments), pattern.span, terms_);
  }

  void apply(Literal& literal) {
    for (Pattern& argument : literal.arguments) argument = resolved(argument);
    if (literal.result) literal.result = resolved(*literal.result);
    if (literal.value) literal.value = resolved(*literal.value);
  }

 private:
  const Rule& rule_;
  TermStore& terms_;
  std::vector<std::optional<Pattern>> values_;
  std::size_t work_ = 0;
};

}  // namespace

bool resolve_equalities(Rule& rule, TermStore& terms) {
  const auto is_equality = [](const Literal& literal) { return literal.kind == Literal::Kind::same; };
  if (std::ranges::none_of(rule.body, is_equality)) return true;
  Unifier unifier(rule, terms);
  for (const Literal& literal : rule.body) {
    if (is_equality(literal) && !unifier.unify(literal.arguments[0], literal.arguments[1])) return false;
  }
  std::erase_if(rule.body, is_equality);
  unifier.apply(rule.head);
  for (Literal& literal : rule.body) unifier.apply(literal);
  rule.trace_variables();
  return true;
}

}  // namespace ludex::gdl
