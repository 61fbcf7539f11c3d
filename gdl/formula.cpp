#include "gdl/formula.h"

#include <algorithm>
#include <set>

#include "base/limits.h"

namespace ludex::gdl {
namespace {

using Conjunction = std::vector<Literal>;
using VariableSet = std::set<Variable>;

// Up to this many, alternatives are multiplied out, which leaves the engines free to order each one.
constexpr double few_alternatives = 16;

double count_alternatives(const Formula& formula) {
  const bool any = formula.kind == Formula::Kind::any_of;
  double count = any ? 0 : 1;
  for (const Formula& part : formula.parts) {
    // An empty "or" counts as one, since the parts before it are expanded all the same.
    const double in_part = std::max(count_alternatives(part), 1.0);
    count = any ? count + in_part : count * in_part;
  }
  return count;
}

std::vector<Conjunction> multiply_out(const Formula& formula) {
  if (formula.kind == Formula::Kind::literal) return {{formula.literal}};
  std::vector<Conjunction> result(formula.kind == Formula::Kind::all_of ? 1 : 0);
  for (const Formula& part : formula.parts) {
    std::vector<Conjunction> choices = multiply_out(part);
    if (formula.kind == Formula::Kind::any_of) {
      std::ranges::move(choices, std::back_inserter(result));
      continue;
    }
    std::vector<Conjunction> extended;
    for (Conjunction& start : result) {
      if (choices.empty()) break;
      extended.insert(extended.end(), choices.size() - 1, start);
      extended.push_back(std::move(start));
      auto both = extended.end() - std::ssize(choices);
      for (const Conjunction& choice : choices) std::ranges::copy(choice, std::back_inserter(*both++));
    }
    result = std::move(extended);
  }
  return result;
}

void collect_variables(const Formula& formula, VariableSet& variables) {
  for (const Variable variable : variables_of(formula.literal.arguments)) variables.insert(variable);
  if (formula.literal.result) {
    for (const Variable variable : variables_of({*formula.literal.result})) variables.insert(variable);
  }
  for (const Formula& part : formula.parts) collect_variables(part, variables);
}

// Removes from `unbound` what the literal binds, and says whether that was anything.
bool binds_any(const Literal& literal, VariableSet& unbound) {
  if (literal.kind != Literal::Kind::holds) return false;
  const std::size_t before = unbound.size();
  for (const Variable variable : variables_of(literal.arguments)) unbound.erase(variable);
  return unbound.size() < before;
}

Rule with_body(const Rule& rule, Conjunction body) {
  Rule result = rule;
  result.body = std::move(body);
  result.trace_variables();
  return result;
}

// Replaces the "or" at body.parts[index] by a helper relation, so that it no longer multiplies the others.
// A branch that only filters borrows the rule's atoms that bind its variables.
void name_alternatives(const Rule& rule, Formula& body, std::size_t index, Program& program,
                       std::vector<Rule>& rules) {
  VariableSet inside;
  VariableSet outside;
  for (const Variable variable : variables_of(rule.head.arguments)) outside.insert(variable);
  for (std::size_t part = 0; part < body.parts.size(); ++part) {
    collect_variables(body.parts[part], part == index ? inside : outside);
  }
  std::erase_if(inside, [&](Variable variable) { return !outside.contains(variable); });

  std::vector<Conjunction> branches = multiply_out(body.parts[index]);
  for (Conjunction& branch : branches) {
    VariableSet unbound = inside;
    for (const Literal& literal : branch) binds_any(literal, unbound);
    for (const Formula& part : body.parts) {
      if (part.kind == Formula::Kind::literal && binds_any(part.literal, unbound))
        branch.insert(branch.begin(), part.literal)->borrowed = true;
    }
    if (!unbound.empty()) return;
  }

  Rule helper = rule;
  helper.generated = true;
  helper.head.span = body.parts[index].literal.span;
  helper.head.relation = program.add_relation("or", inside.size());
  helper.head.arguments.clear();
  for (const Variable variable : inside) {
    helper.head.arguments.push_back(Pattern::of_variable(variable, helper.head.span));
  }
  for (Conjunction& branch : branches) rules.push_back(with_body(helper, std::move(branch)));
  body.parts[index] = {Formula::Kind::literal, helper.head, {}};
}

}  // namespace

Pattern make_compound(Term functor, std::vector<Pattern> arguments, Span span, TermStore& terms) {
  std::vector<Term> ground;
  for (const Pattern& argument : arguments) {
    if (argument.kind != Pattern::Kind::ground)
      return {Pattern::Kind::compound, functor, 0, std::move(arguments), span};
    ground.push_back(argument.term);
  }
  return Pattern::of_term(terms.compound(functor, ground), span);
}

std::vector<Pattern> arguments_of(const Pattern& pattern, const TermStore& terms) {
  if (pattern.kind != Pattern::Kind::ground) return pattern.arguments;
  std::vector<Pattern> arguments;
  for (const Term argument : terms.arguments(pattern.term))
    arguments.push_back(Pattern::of_term(argument, pattern.span));
  return arguments;
}

void check_program_size(std::size_t literals) {
  if (literals <= limits::literals_per_program) return;
  throw LimitError(fmt::format("the rules have more than the limit of {} conditions in all",
                               limits::literals_per_program));
}

std::vector<Rule> expand_alternatives(const Rule& rule, Formula body, Program& program,
                                      Diagnostics& diagnostics) {
  constexpr auto most = static_cast<double>(limits::alternatives_per_rule);
  std::vector<Rule> rules;
  for (std::size_t part = 0; part < body.parts.size() && count_alternatives(body) > few_alternatives;
       ++part) {
    const double inside = count_alternatives(body.parts[part]);
    if (inside > 1 && inside <= most) name_alternatives(rule, body, part, program, rules);
  }
  if (count_alternatives(body) > most) {
    diagnostics.error(rule.span, "this rule has more than the limit of {} alternatives; give its parts names",
                      limits::alternatives_per_rule);
    return {};
  }
  for (Conjunction& alternative : multiply_out(body))
    rules.push_back(with_body(rule, std::move(alternative)));
  return rules;
}

}  // namespace ludex::gdl
