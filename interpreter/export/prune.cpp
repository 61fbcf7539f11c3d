#include <algorithm>

#include "gdl/analysis/dependencies.h"
#include "gdl/infix/steps/automatic.h"
#include "gdl/infix/text/text.h"
#include "interpreter/export/steps.h"

namespace ludex::exporting {
namespace {

bool authored(const Rule& rule, const gdl::Program& program) {
  return !rule.generated && rule.span.length > 0 && !program.source->in_library(rule.span);
}

// The first rule for any of these, or better, the first that the author wrote.
const Rule* first_rule(const gdl::Program& program, std::initializer_list<RelationId> relations) {
  const Rule* first = nullptr;
  for (const Rule& rule : program.rules) {
    if (std::ranges::count(relations, rule.head.relation) == 0) continue;
    if (authored(rule, program)) return &rule;
    if (first == nullptr) first = &rule;
  }
  return first;
}

// A rule of the front end's making may only pass on what another says, as for the score.
Span source_of(const Rule& rule, const gdl::Program& program) {
  if (rule.span.length > 0) return rule.span;
  for (const Literal& literal : rule.body) {
    if (literal.span.length > 0) return literal.span;
    if (literal.reads_relation() && program.defines(literal.relation))
      return program.rules[program.relations[literal.relation].rules.front()].span;
  }
  return {};
}

void note_unused_rules(Draft& draft) {
  const gdl::Program& program = draft.program;
  std::vector<RelationId> keywords = gdl::text_and_test_relations(program);
  for (RelationId id = 0; id < keyword::count; ++id) keywords.push_back(id);
  const std::vector<bool> needed = relations_beneath(program, keywords);
  // An `after` reads copies of the author's rules.
  std::set<std::uint32_t> used_sentences;
  for (const Rule& rule : program.rules) {
    if (needed[rule.head.relation] && !rule.generated) used_sentences.insert(rule.span.offset);
  }
  const auto unused = [&](const Rule& rule) {
    return !used_sentences.contains(rule.span.offset) && !program.relations[rule.head.relation].helper &&
           authored(rule, program);
  };
  const auto first = std::ranges::find_if(program.rules, unused);
  if (first == program.rules.end()) return;
  const auto others = std::ranges::count_if(program.rules, unused) - 1;
  draft.notes.add(gdl::Severity::note, first->span,
                  others == 0
                      ? "play does not use this rule, so it is left out"
                      : fmt::format("play does not use this rule and {} more, so they are left out", others));
}

// Says whether anything changed.
bool drop_what_never_holds(Draft& draft) {
  std::vector<bool> defined(draft.program.relations.size());
  defined[keyword::is_true] = defined[keyword::does] = true;
  for (const Rule& rule : draft.program.rules) defined[rule.head.relation] = true;
  const auto never_holds = [&](const Literal& literal, Literal::Kind kind) {
    if (literal.kind != kind) return false;
    if (literal.relation != keyword::does) return !defined[literal.relation];
    const Pattern& role = literal.arguments.front();
    return role.kind == Pattern::Kind::ground && !draft.is_role(role.term);
  };
  for (Rule& rule : draft.program.rules) {
    std::erase_if(rule.body,
                  [&](const Literal& literal) { return never_holds(literal, Literal::Kind::fails); });
  }
  return std::erase_if(draft.program.rules, [&](const Rule& rule) {
           return std::ranges::any_of(
               rule.body, [&](const Literal& literal) { return never_holds(literal, Literal::Kind::holds); });
         }) > 0;
}

}  // namespace

void report_losses(Draft& draft) {
  if (const Rule* rule = first_rule(draft.program, {keyword::setup, keyword::pool, keyword::unmet})) {
    throw Obstacle(source_of(*rule, draft.program),
                   "GDL has one initial state, known to all, so it cannot hold a private set-up; "
                   "to export the game, fix the set-up in the rules or deal it by chance");
  }
  const auto note = [&](std::initializer_list<RelationId> relations, const char* message) {
    const Rule* rule = first_rule(draft.program, relations);
    // With no place in the source, nothing that the author wrote is lost: a score that is a var stays one.
    const Span span = rule != nullptr ? source_of(*rule, draft.program) : Span{};
    if (span.length > 0) draft.notes.add(gdl::Severity::note, span, message);
  };
  note({keyword::fault},
       "GDL cannot report faults, such as a variable that leaves its range, so these checks are left out");
  if (const std::optional<RelationId> automatic = gdl::automatic_steps_of(draft.program))
    note({*automatic}, "GDL has no steps that nobody chooses, so in each such step every role plays noop");
  note({keyword::score}, "GDL has only goals, so the score is left out");
  note({keyword::heuristic}, "GDL has no advice, so the heuristic is left out");
  note({keyword::preference, keyword::reply}, "GDL has no advice, so the playout advice is left out");
  note({keyword::display}, "GDL has no advice, so the display layout is left out");
  note_unused_rules(draft);
}

void prune(Draft& draft, const std::vector<RelationId>& roots) {
  while (drop_what_never_holds(draft)) {
  }
  draft.analyse();
  const std::vector<bool> needed = relations_beneath(draft.program, roots);
  std::erase_if(draft.program.rules, [&](const Rule& rule) { return !needed[rule.head.relation]; });
  draft.analyse();
}

}  // namespace ludex::exporting
