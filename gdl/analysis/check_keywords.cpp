#include <algorithm>
#include <set>

#include "base/limits.h"
#include "base/spelling.h"
#include "gdl/analysis/checks.h"

namespace ludex::gdl {
namespace {

void declare_role(const Rule& rule, Program& program, Diagnostics& diagnostics) {
  const Pattern& role = rule.head.arguments.front();
  if (!rule.body.empty() || role.kind != Pattern::Kind::ground) {
    diagnostics.error(rule.head.span, "roles must be listed as plain facts, such as {}",
                      program.infix ? "role(white)" : "(role white)");
  } else if (std::ranges::count(program.roles, role.term) > 0) {
    diagnostics.warning(rule.head.span, "the role {} is declared twice", program.source->quote(role.span));
  } else if (program.roles.size() == limits::roles) {
    diagnostics.error(rule.head.span, "the game has more than the limit of {} roles", limits::roles);
  } else {
    program.roles.push_back(role.term);
  }
}

// The latest Timing that a keyword may have.
Timing allowed_timing(RelationId relation) {
  switch (relation) {
    case keyword::init:
    case keyword::base:
    case keyword::input:
    case keyword::setup:
    case keyword::pool: return Timing::fixed;
    case keyword::legal:
    case keyword::goal:
    case keyword::terminal:
    case keyword::acts:
    case keyword::weight:
    case keyword::score:
    case keyword::unmet:
    case keyword::heuristic:
    case keyword::preference:
    case keyword::reply: return Timing::per_state;
    default: return Timing::per_move;
  }
}

void check_condition(const Rule& rule, const Literal& literal, const Program& program,
                     Diagnostics& diagnostics) {
  const Relation& head = program.relations[rule.head.relation];
  const Relation& used = program.relations[literal.relation];
  // The author's rules for init are a relation of their own, which generated ones only pass on.
  const bool is_start = rule.head.relation == keyword::init || rule.head.relation == program.given_start;
  const bool passes_on = is_start && rule.generated && literal.span.offset == rule.span.offset;
  if (!passes_on && used.timing > allowed_timing(is_start ? keyword::init : rule.head.relation)) {
    const bool direct = literal.relation == keyword::does || literal.relation == keyword::is_true;
    const bool on_moves = used.timing == Timing::per_move;
    diagnostics.add(head.used_in_play ? Severity::error : Severity::warning, literal.span,
                    fmt::format("{} depends on {}{}, but it must be known before {}", head.name,
                                on_moves ? "does" : "true",
                                direct ? "" : " through " + program.source->quote(literal.span),
                                on_moves ? "the moves are made" : "the game starts"));
  }
  for (const RelationId only_in_heads :
       {keyword::next, keyword::init, keyword::sees, keyword::base, keyword::input}) {
    if (literal.relation != only_in_heads || program.infix) continue;
    diagnostics.warning(literal.span, "standard GDL has {} only in heads; other programs may refuse this",
                        used.name);
  }
}

void check_goal_value(const Pattern& value, const Program& program, Diagnostics& diagnostics) {
  if (value.kind == Pattern::Kind::variable) return;
  if (value.kind == Pattern::Kind::ground && goal_value(value.term, *program.terms)) return;
  diagnostics.warning(value.span, "the goal {} is not a whole number from 0 to 100",
                      program.source->quote(value.span));
}

void check_role_argument(const Literal& literal, const Program& program, Diagnostics& diagnostics) {
  const RelationId relation = literal.relation;
  if (relation != keyword::legal && relation != keyword::goal && relation != keyword::sees &&
      relation != keyword::does) {
    return;
  }
  const Pattern& role = literal.arguments.front();
  if (role.kind == Pattern::Kind::ground && std::ranges::count(program.roles, role.term) == 0) {
    diagnostics.warning(role.span, "{} is not a role", program.source->quote(role.span));
  }
}

// The names and arities of the facts that init and next can make.
std::set<std::pair<std::string, std::size_t>> fluent_names(const Program& program) {
  std::set<std::pair<std::string, std::size_t>> names;
  const TermStore& terms = *program.terms;
  for (const Rule& rule : program.rules) {
    if (rule.head.relation != keyword::init && rule.head.relation != keyword::next) continue;
    const Pattern& fact = rule.head.arguments.front();
    if (fact.kind == Pattern::Kind::variable) continue;
    const bool ground = fact.kind == Pattern::Kind::ground;
    names.emplace(terms.text(terms.functor(fact.term)),
                  ground ? terms.arguments(fact.term).size() : fact.arguments.size());
  }
  return names;
}

}  // namespace

void check_keywords(Program& program, Diagnostics& diagnostics) {
  for (const std::size_t index : program.relations[keyword::role].rules) {
    declare_role(program.rules[index], program, diagnostics);
  }
  for (const Rule& rule : program.rules) {
    const RelationId head = rule.head.relation;
    if (head == keyword::is_true || head == keyword::does) {
      diagnostics.error(rule.head.span, "{} cannot be defined: {}", program.source->quote(rule.head.span),
                        head == keyword::does ? "does comes from the players' moves; did you mean legal?"
                                              : "true comes from the state; did you mean init or next?");
    }
    if (head == keyword::goal) check_goal_value(rule.head.arguments[1], program, diagnostics);
    if (!program.roles.empty()) check_role_argument(rule.head, program, diagnostics);
    for (const Literal& literal : rule.body) {
      if (!literal.reads_relation()) continue;
      check_condition(rule, literal, program, diagnostics);
      if (!program.roles.empty()) check_role_argument(literal, program, diagnostics);
    }
  }
}

void check_definitions(const Program& program, Diagnostics& diagnostics) {
  for (const RelationId required : {keyword::role, keyword::legal, keyword::goal, keyword::terminal}) {
    // An infix rule whose conditions are settled as false leaves nothing behind, so its front end checks
    // these.
    if (program.defines(required) || (program.infix && required != keyword::role)) continue;
    diagnostics.error({}, "the rules never define {}, which every game needs",
                      program.relations[required].name);
  }
  // The infix front end knows more about its names, and has already said this.
  if (program.infix) return;
  std::vector<std::string> defined;
  for (const Relation& relation : program.relations) {
    if (!relation.rules.empty() && !relation.helper) defined.push_back(relation.name);
  }
  const auto fluents = fluent_names(program);
  std::vector<bool> reported(program.relations.size());
  for (const Rule& rule : program.rules) {
    for (const Literal& literal : rule.body) {
      if (!literal.reads_relation() || literal.relation < keyword::count) continue;
      if (program.defines(literal.relation) || reported[literal.relation]) continue;
      if (diagnostics.all().size() > limits::errors) return;
      reported[literal.relation] = true;
      const Relation& relation = program.relations[literal.relation];
      const std::string words = program.source->quote(literal.span);
      if (fluents.contains({relation.name, relation.arity})) {
        diagnostics.warning(literal.span,
                            "{} is a fluent of the state, but is used here as a relation, which never holds; "
                            "did you mean (true {})?",
                            relation.name, words);
      } else {
        diagnostics.warning(literal.span, "{} is never defined, so it never holds{}", words,
                            did_you_mean(relation.name, defined));
      }
    }
  }
}

}  // namespace ludex::gdl
