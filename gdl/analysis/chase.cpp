#include "gdl/analysis/chase.h"

#include <algorithm>

#include "gdl/analysis/lookahead.h"
#include "gdl/equalities.h"
#include "gdl/formula.h"

namespace ludex::gdl {
namespace {

Literal test_of(Literal::Kind kind, const Pattern& a, const Pattern& b) {
  Literal test;
  test.kind = kind;
  test.arguments = {a, b};
  return test;
}

void shift_variables(Pattern& pattern, Variable offset) {
  if (pattern.kind == Pattern::Kind::variable) pattern.variable += offset;
  for (Pattern& argument : pattern.arguments) shift_variables(argument, offset);
}

Literal shifted(Literal literal, Variable offset) {
  for (Pattern& argument : literal.arguments) shift_variables(argument, offset);
  if (literal.result) shift_variables(*literal.result, offset);
  if (literal.value) shift_variables(*literal.value, offset);
  for (Variable& variable : literal.needs) variable += offset;
  return literal;
}

// Adds the rule's body with variables of its own, and returns the arguments of its head.
std::vector<Pattern> assume(const Rule& rule, Rule& assumed) {
  const Variable offset = assumed.variable_count;
  assumed.variable_count += rule.variable_count;
  assumed.variable_names.resize(assumed.variable_count);
  for (const Literal& literal : rule.body) assumed.body.push_back(shifted(literal, offset));
  std::vector<Pattern> head = shifted(rule.head, offset).arguments;
  // So that an aggregate does not take them for variables of its own.
  assumed.head.arguments.insert(assumed.head.arguments.end(), head.begin(), head.end());
  return head;
}

bool are_different_constants(const Pattern& a, const Pattern& b) {
  return a.kind == Pattern::Kind::ground && b.kind == Pattern::Kind::ground && a.term != b.term;
}

// False only if no tuple fits both.
bool may_fit(const std::vector<Pattern>& asked, const std::vector<Pattern>& head) {
  for (std::size_t column = 0; column < asked.size(); ++column) {
    if (are_different_constants(asked[column], head[column])) return false;
    for (std::size_t earlier = 0; earlier < column; ++earlier) {
      if (asked[earlier] == asked[column] && are_different_constants(head[earlier], head[column]))
        return false;
    }
  }
  return true;
}

bool contradicts(const Literal& a, const Literal& b) {
  using Kind = Literal::Kind;
  if (a.kind == Kind::holds && b.kind == Kind::fails)
    return a.relation == b.relation && a.arguments == b.arguments;
  return a.kind == Kind::less && (b.kind == Kind::less || b.kind == Kind::at_most) &&
         a.arguments[0] == b.arguments[1] && a.arguments[1] == b.arguments[0];
}

// The variables that an aggregate ranges over may have any names.
bool have_equal_inputs(const Literal& a, const Literal& b) {
  const auto ranges = [](const Pattern& argument, const Literal& in) {
    return argument.kind == Pattern::Kind::variable && std::ranges::count(in.needs, argument.variable) == 0;
  };
  return std::ranges::equal(a.arguments, b.arguments, [&](const Pattern& x, const Pattern& y) {
    return x == y || (a.is_aggregate() && ranges(x, a) && ranges(y, b));
  });
}

}  // namespace

Chase::Chase(const Program& program, std::set<std::pair<Term, std::size_t>> one_valued)
    : terms_(*program.terms), one_valued_(std::move(one_valued)) {
  for (const Rule& rule : program.rules) {
    const RelationId head = rule.head.relation;
    if (looks_ahead(program.relations[head])) continue;
    // The other keywords may have rules yet to come.
    if (head >= keyword::count || head == keyword::role || head == keyword::acts) add_rule(rule);
  }
}

bool Chase::spend(std::size_t work) {
  // About a second's worth.
  constexpr std::size_t most_work = 100'000'000;
  work_ += work;
  return work_ <= most_work;
}

bool Chase::determines(const Rule& rule, const Columns& given, std::size_t column) {
  return refute_pair(rule, rule, given, column);
}

bool Chase::exclude_each_other(const Rule& a, const Rule& b, const Columns& given) {
  return refute_pair(a, b, given, std::nullopt);
}

bool Chase::determines(RelationId relation, const Columns& given, std::size_t column) {
  constexpr std::size_t most_depth = 16;
  const auto found = rules_.find(relation);
  if (found == rules_.end() || depth_ == most_depth) return false;
  // Until it is proved, a recursive rule must not rely on it.
  const auto [known, added] = dependencies_.try_emplace({relation, given, column}, false);
  if (!added) return known->second;
  const std::vector<const Rule*>& rules = found->second;
  ++depth_;
  bool proved = true;
  for (std::size_t a = 0; a < rules.size() && proved; ++a) {
    for (std::size_t b = 0; b <= a && proved; ++b) proved = refute_pair(*rules[a], *rules[b], given, column);
  }
  --depth_;
  return known->second = proved;
}

bool Chase::refute_pair(const Rule& a, const Rule& b, const Columns& given,
                        std::optional<std::size_t> differing) {
  if (!spend(1)) return false;
  for (std::size_t column = 0; column < given.size(); ++column) {
    if (given[column] && are_different_constants(a.head.arguments[column], b.head.arguments[column]))
      return true;
  }
  Rule assumed;
  const std::vector<Pattern> first = assume(a, assumed);
  const std::vector<Pattern> second = assume(b, assumed);
  for (std::size_t column = 0; column < given.size(); ++column) {
    if (given[column]) assumed.body.push_back(test_of(Literal::Kind::same, first[column], second[column]));
  }
  if (differing)
    assumed.body.push_back(test_of(Literal::Kind::distinct, first[*differing], second[*differing]));
  return refute(std::move(assumed));
}

bool Chase::refute(Rule assumed) {
  constexpr std::size_t work_of_a_literal = 30;
  constexpr std::size_t most_literals = 400;
  for (;;) {
    const std::size_t size = assumed.body.size();
    if (size > most_literals || !spend(size * (size + work_of_a_literal))) return false;
    if (!resolve_equalities(assumed, terms_)) return true;
    std::vector<Literal> equalities;
    for (const Literal& a : assumed.body) {
      if (is_impossible(a)) return true;
      for (const Literal& b : assumed.body) {
        if (contradicts(a, b)) return true;
        if (&a < &b && a.kind == b.kind && a.relation == b.relation) add_forced_equalities(a, b, equalities);
      }
    }
    if (equalities.empty()) return refute_each_case(std::move(assumed));
    std::ranges::move(equalities, std::back_inserter(assumed.body));
  }
}

bool Chase::refute_each_case(Rule assumed) {
  const auto open = std::ranges::find_if(assumed.body, [&](const Literal& literal) {
    return literal.kind == Literal::Kind::holds && spelt_out_.contains(literal.relation);
  });
  if (open == assumed.body.end()) return false;
  const Literal condition = std::move(*open);
  assumed.body.erase(open);
  return std::ranges::all_of(rules_[condition.relation], [&](const Rule* rule) {
    Rule in_this_case = assumed;
    const std::vector<Pattern> head = assume(*rule, in_this_case);
    for (std::size_t column = 0; column < head.size(); ++column)
      in_this_case.body.push_back(test_of(Literal::Kind::same, head[column], condition.arguments[column]));
    return refute(std::move(in_this_case));
  });
}

bool Chase::is_impossible(const Literal& literal) const {
  using Kind = Literal::Kind;
  const std::vector<Pattern>& sides = literal.arguments;
  if (literal.kind == Kind::distinct) return sides[0] == sides[1];
  if (literal.kind == Kind::less || literal.kind == Kind::at_most) {
    if (!is_integer(sides[0].term) || !is_integer(sides[1].term)) return false;
    return integer_value(sides[0].term) + (literal.kind == Kind::less ? 1 : 0) > integer_value(sides[1].term);
  }
  return no_rule_gives(literal, 2);
}

// It looks at the heads of the rules, and passes the literal's constants on to so many `levels` of
// conditions.
bool Chase::no_rule_gives(const Literal& literal, int levels) const {
  constexpr std::size_t most_rules = 256;
  const auto found = literal.kind == Literal::Kind::holds ? rules_.find(literal.relation) : rules_.end();
  if (found == rules_.end() || found->second.size() > most_rules) return false;
  const bool goes_on = levels > 0 && found->second.size() == 1 &&
                       std::ranges::count(literal.arguments, Pattern::Kind::ground, &Pattern::kind) > 0;
  return std::ranges::all_of(found->second, [&](const Rule* rule) {
    const auto fails = [&](Literal condition) {
      for (std::size_t column = 0; column < literal.arguments.size(); ++column) {
        if (literal.arguments[column].kind == Pattern::Kind::ground)
          std::ranges::replace(condition.arguments, rule->head.arguments[column], literal.arguments[column]);
      }
      return no_rule_gives(condition, levels - 1);
    };
    return !may_fit(literal.arguments, rule->head.arguments) ||
           (goes_on && std::ranges::any_of(rule->body, fails));
  });
}

bool Chase::are_about_one_var(const Pattern& a, const Pattern& b) const {
  if (a.kind == Pattern::Kind::variable || b.kind == Pattern::Kind::variable) return false;
  const Term functor = terms_.functor(a.term);
  if (functor != terms_.functor(b.term)) return false;
  const std::vector<Pattern> first = arguments_of(a, terms_);
  const std::vector<Pattern> second = arguments_of(b, terms_);
  return first.size() == second.size() && one_valued_.contains({functor, first.size()}) &&
         std::equal(first.begin(), first.end() - 1, second.begin());
}

// The two are of one kind and one relation.
void Chase::add_forced_equalities(const Literal& a, const Literal& b, std::vector<Literal>& equalities) {
  const auto equate = [&](const Pattern& x, const Pattern& y) {
    if (x != y) equalities.push_back(test_of(Literal::Kind::same, x, y));
  };
  if (a.result && b.result && a.kind != Literal::Kind::between && have_equal_inputs(a, b))
    equate(*a.result, *b.result);
  if (a.kind != Literal::Kind::holds) return;
  if (a.relation == keyword::is_true) {
    if (are_about_one_var(a.arguments[0], b.arguments[0])) equate(a.arguments[0], b.arguments[0]);
    return;
  }
  Columns equal;
  for (std::size_t column = 0; column < a.arguments.size(); ++column)
    equal.push_back(a.arguments[column] == b.arguments[column]);
  for (std::size_t column = 0; column < equal.size(); ++column) {
    if (equal[column] || spelt_out_.contains(a.relation)) continue;
    if (a.relation == keyword::does ? equal[0] : determines(a.relation, equal, column))
      equate(a.arguments[column], b.arguments[column]);
  }
}

}  // namespace ludex::gdl
