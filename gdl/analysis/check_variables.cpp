#include <algorithm>
#include <functional>

#include "gdl/analysis/bindings.h"
#include "gdl/analysis/checks.h"
#include "gdl/analysis/dependencies.h"

namespace ludex::gdl {
namespace {

using Bound = std::vector<bool>;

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

void report_unsafe(const Pattern& use, const Literal& literal, bool used_in_play, const Program& program,
                   Diagnostics& diagnostics) {
  const bool negated = literal.kind == Literal::Kind::fails;
  const char* remedy = negated && program.infix ? "; if any value will do, write _" : "";
  diagnostics.add(
      used_in_play ? Severity::error : Severity::warning, use.span,
      fmt::format(
          "{} is unsafe: it appears in {}{}, but no positive condition of this rule gives it a value{}",
          program.source->quote(use.span), negated && !program.infix ? "the negation of " : "",
          program.source->quote(literal.span), used_in_play ? remedy : "; play does not use this rule"));
}

bool report_unbound(const Rule& rule, const Program& program, Diagnostics& diagnostics) {
  Bound settled = bound_by_body(rule);
  std::vector<std::pair<const Pattern*, const Literal*>> unbound;
  const auto inspect = [&](const Literal& literal) {
    for (const Pattern& argument : literal.arguments) {
      for_each_variable(argument, [&](const Pattern& use) {
        if (settled[use.variable] || std::ranges::count(literal.needs, use.variable) == 0) return;
        settled[use.variable] = true;
        unbound.emplace_back(&use, &literal);
      });
    }
  };
  inspect(rule.head);
  for (const Literal& literal : rule.body) inspect(literal);

  // The result of a calculation is unbound only because one of the author's variables is.
  const auto is_authors = [&](const auto& entry) {
    return !rule.variable_names[entry.first->variable].empty();
  };
  if (std::ranges::any_of(unbound, is_authors)) std::erase_if(unbound, std::not_fn(is_authors));
  for (const auto& [use, literal] : unbound) {
    report_unsafe(*use, *literal, program.relations[rule.head.relation].used_in_play, program, diagnostics);
  }
  return !unbound.empty();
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

bool recurs(const Program& program, const Rule& rule, const Literal& literal) {
  return literal.kind == Literal::Kind::holds &&
         program.relations[literal.relation].stratum == program.relations[rule.head.relation].stratum;
}

// The arguments of recursive conditions that break the recursion restriction.
std::vector<const Pattern*> unlimited_arguments(const Program& program, const Rule& rule) {
  const Bound limited =
      bound_by_body(rule, [&](const Literal& literal) { return !recurs(program, rule, literal); });
  std::vector<const Pattern*> unlimited;
  for (const Literal& literal : rule.body) {
    if (!recurs(program, rule, literal)) continue;
    for (const Pattern& argument : literal.arguments) {
      const bool in_head = std::ranges::count(rule.head.arguments, argument) > 0;
      if (!in_head && !all_bound(variables_of({argument}), limited)) unlimited.push_back(&argument);
    }
  }
  return unlimited;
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
  // A cycle that only passes terms on is finite, whatever the restriction says.
  std::vector<bool> can_grow(program.relations.size());
  for (const Rule& rule : program.rules) {
    const bool recursive = std::ranges::any_of(
        rule.body, [&](const Literal& literal) { return recurs(program, rule, literal); });
    if (recursive && builds_terms(rule.head)) can_grow[program.relations[rule.head.relation].stratum] = true;
  }
  for (const Rule& rule : program.rules) {
    const Relation& head = program.relations[rule.head.relation];
    const bool endless = can_grow[head.stratum];
    if (!head.recursive || (!endless && program.infix)) continue;
    for (const Pattern* argument : unlimited_arguments(program, rule)) {
      diagnostics.add(
          endless ? Severity::error : Severity::warning, argument->span,
          fmt::format("{} breaks the recursion restriction: it is not an argument of the head, and "
                      "no condition outside the recursion limits it; {}",
                      program.source->quote(argument->span),
                      endless ? "terms could grow without end"
                              : "the result is finite, but other programs may refuse this"));
    }
  }
}

}  // namespace ludex::gdl
