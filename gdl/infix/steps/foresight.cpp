#include "gdl/infix/steps/foresight.h"

#include <map>
#include <set>

#include "gdl/analysis/lookahead.h"

namespace ludex::gdl::infix {
namespace {

using RulesByRelation = std::multimap<RelationId, const Rule*>;

std::set<Term> facts_changed_from(std::vector<const Rule*> waiting, const Program& program) {
  RulesByRelation readers;
  for (const Rule& rule : program.rules) {
    for (const Literal& literal : rule.body) {
      if (literal.reads_relation()) readers.emplace(literal.relation, &rule);
    }
  }
  std::set<Term> changed;
  for (std::set<RelationId> seen; !waiting.empty();) {
    const Literal& head = waiting.back()->head;
    waiting.pop_back();
    const bool is_effect = head.relation == keyword::added || head.relation == keyword::deleted;
    if (is_effect && head.arguments.front().kind != Pattern::Kind::variable)
      changed.insert(program.terms->functor(head.arguments.front().term));
    if (head.relation < keyword::count || !seen.insert(head.relation).second) continue;
    for (auto [reader, end] = readers.equal_range(head.relation); reader != end; ++reader)
      waiting.push_back(reader->second);
  }
  return changed;
}

std::set<Term> facts_read_by(const Lookahead& ahead, const RulesByRelation& rules, const TermStore& terms) {
  std::set<Term> read;
  std::set<RelationId> seen = {ahead.posed, ahead.answer};
  for (std::vector<RelationId> waiting = {ahead.answer}; !waiting.empty();) {
    auto [rule, end] = rules.equal_range(waiting.back());
    for (waiting.pop_back(); rule != end; ++rule) {
      for (const Literal& literal : rule->second->body) {
        if (!literal.reads_relation()) continue;
        if (literal.relation == keyword::is_true && literal.arguments.front().kind != Pattern::Kind::variable)
          read.insert(terms.functor(literal.arguments.front().term));
        if (seen.insert(literal.relation).second) waiting.push_back(literal.relation);
      }
    }
  }
  return read;
}

}  // namespace

void check_foresight(const Program& program, const std::vector<std::size_t>& later,
                     Diagnostics& diagnostics) {
  const std::vector<Lookahead> lookaheads = lookaheads_of(program);
  if (lookaheads.empty()) return;
  std::vector<const Rule*> triggers;
  for (const std::size_t index : later) triggers.push_back(&program.rules[index]);
  const std::set<Term> changed = facts_changed_from(std::move(triggers), program);
  RulesByRelation rules;
  for (const Rule& rule : program.rules) rules.emplace(rule.head.relation, &rule);
  for (const Lookahead& ahead : lookaheads) {
    std::set<std::string> names;
    for (const Term functor : facts_read_by(ahead, rules, *program.terms)) {
      if (changed.contains(functor)) names.insert(program.terms->text(functor));
    }
    if (names.empty()) continue;
    diagnostics.error(
        rules.find(ahead.answer)->second->head.span,
        "after sees only the move's own step, but its condition reads {}, which a when, a part after "
        "then or a draw may change later; change that in the move's own effects",
        *names.begin());
  }
}

}  // namespace ludex::gdl::infix
