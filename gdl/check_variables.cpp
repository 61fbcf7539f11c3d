#include <algorithm>

#include "gdl/checks.h"
#include "gdl/dependencies.h"

namespace ludex::gdl {
namespace {

using Bound = std::vector<bool>;

bool all_bound(const std::vector<Variable>& variables, const Bound& bound) {
  return std::ranges::all_of(variables, [&](Variable variable) { return bound[variable]; });
}

// What the literals that pass `counts` bind, in whatever order they must be taken.
template <class Counts>
Bound bound_by_body(const Rule& rule, const Counts& counts) {
  Bound bound(rule.variable_count);
  for (bool grew = true; grew;) {
    grew = false;
    for (const Literal& literal : rule.body) {
      if (!counts(literal) || !all_bound(literal.needs, bound) || all_bound(literal.gives, bound)) continue;
      for (const Variable variable : literal.gives) bound[variable] = true;
      grew = true;
    }
  }
  return bound;
}

Bound bound_by_body(const Rule& rule) {
  return bound_by_body(rule, [](const Literal&) { return true; });
}

void bind_free_role(Rule& rule, const Program& program, Diagnostics& diagnostics) {
  const Source& source = *program.source;
  const RelationId head = rule.head.relation;
  if (head != keyword::legal && head != keyword::goal && head != keyword::sees) return;
  const Pattern& role = rule.head.arguments.front();
  if (role.kind != Pattern::Kind::variable || bound_by_body(rule)[role.variable]) return;
  diagnostics.warning(
      role.span, "nothing binds {}, so it stands for every role; add {}", source.quote(role.span),
      fmt::format(fmt::runtime(program.infix ? "role({})" : "(role {})"), source.quote(role.span)));
  Literal any_role;
  any_role.relation = keyword::role;
  any_role.arguments = {role};
  any_role.span = role.span;
  rule.body.insert(rule.body.begin(), std::move(any_role));
  rule.trace_variables();
}

bool report_unbound(const Rule& rule, const Program& program, Diagnostics& diagnostics) {
  const Relation& head = program.relations[rule.head.relation];
  const Source& source = *program.source;
  Bound settled = bound_by_body(rule);
  bool unsafe = false;
  const auto inspect = [&](const Literal& literal, bool authors_only) {
    for (const Pattern& argument : literal.arguments) {
      for_each_variable(argument, [&](const Pattern& use) {
        if (settled[use.variable] || std::ranges::count(literal.needs, use.variable) == 0) return;
        if (authors_only && rule.variable_names[use.variable].empty()) return;
        settled[use.variable] = true;
        unsafe = true;
        diagnostics.add(
            head.used_in_play ? Severity::error : Severity::warning, use.span,
            fmt::format(
                "{} is unsafe: it appears in {}{}, but no positive condition of this rule gives it a value{}",
                source.quote(use.span),
                literal.kind == Literal::Kind::fails && !program.infix ? "the negation of " : "",
                source.quote(literal.span),
                !head.used_in_play                                      ? "; play does not use this rule"
                : program.infix && literal.kind == Literal::Kind::fails ? "; if any value will do, write _"
                                                                        : ""));
      });
    }
  };
  // The result of a calculation is unbound only because one of the author's variables is.
  for (const bool authors_only : {true, false}) {
    if (unsafe) break;
    inspect(rule.head, authors_only);
    for (const Literal& literal : rule.body) inspect(literal, authors_only);
  }
  return unsafe;
}

void warn_of_early_filters(const Rule& rule, const Source& source, Diagnostics& diagnostics) {
  Bound bound(rule.variable_count);
  for (const Literal& literal : rule.body) {
    if (literal.kind <= Literal::Kind::same && !all_bound(literal.needs, bound)) {
      diagnostics.warning(literal.span,
                          "{} is tested before the condition that binds its variables; "
                          "other programs may need it later in the rule",
                          source.quote(literal.span));
    }
    for (const Variable variable : literal.gives) bound[variable] = true;
  }
}

bool builds_terms(const Literal& literal) {
  return std::ranges::count(literal.arguments, Pattern::Kind::compound, &Pattern::kind) > 0;
}

}  // namespace

void check_safety(Program& program, Diagnostics& diagnostics) {
  std::vector<Rule> safe;
  for (Rule& rule : program.rules) {
    bind_free_role(rule, program, diagnostics);
    if (report_unbound(rule, program, diagnostics)) {
      program.dropped_unused_rules = true;
      continue;
    }
    if (!program.infix) warn_of_early_filters(rule, *program.source, diagnostics);
    safe.push_back(std::move(rule));
  }
  program.rules = std::move(safe);
  analyse_dependencies(program);
}

void check_recursion(const Program& program, Diagnostics& diagnostics) {
  const auto stratum_of = [&](const Literal& literal) { return program.relations[literal.relation].stratum; };
  const auto recurs = [&](const Rule& rule, const Literal& literal) {
    return literal.kind == Literal::Kind::holds && stratum_of(literal) == stratum_of(rule.head);
  };
  // A cycle that only passes terms on is finite, whatever the restriction says.
  std::vector<bool> can_grow(program.relations.size());
  for (const Rule& rule : program.rules) {
    for (const Literal& literal : rule.body) {
      if (recurs(rule, literal) && builds_terms(rule.head)) can_grow[stratum_of(literal)] = true;
    }
  }
  for (const Rule& rule : program.rules) {
    if (!program.relations[rule.head.relation].recursive) continue;
    const Bound limited = bound_by_body(rule, [&](const Literal& literal) { return !recurs(rule, literal); });
    for (const Literal& literal : rule.body) {
      if (!recurs(rule, literal)) continue;
      for (const Pattern& argument : literal.arguments) {
        if (all_bound(variables_of({argument}), limited)) continue;
        if (std::ranges::count(rule.head.arguments, argument) > 0) continue;
        const bool endless = can_grow[stratum_of(literal)];
        if (!endless && program.infix) continue;
        diagnostics.add(
            endless ? Severity::error : Severity::warning, argument.span,
            fmt::format("{} breaks the recursion restriction: it is not an argument of the head, and "
                        "no condition outside the recursion limits it; {}",
                        program.source->quote(argument.span),
                        endless ? "terms could grow without end"
                                : "the result is finite, but other programs may refuse this"));
      }
    }
  }
}

}  // namespace ludex::gdl
