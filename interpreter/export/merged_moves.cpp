#include "interpreter/export/merged_moves.h"

#include <algorithm>

#include "gdl/analysis/lookahead.h"

namespace ludex::exporting {
namespace {

bool mentions(const Literal& literal, gdl::Variable variable) {
  const Patterns all = joined(literal.arguments, {literal.result.value_or(number(0))});
  return std::ranges::count(gdl::variables_of(all), variable) > 0;
}

std::ptrdiff_t count_mentions(const Rule& rule, gdl::Variable variable) {
  return std::ranges::count_if(rule.body, [&](const Literal& one) { return mentions(one, variable); }) +
         (mentions(rule.head, variable) ? 1 : 0);
}

}  // namespace

MergedMoves::MergedMoves(const gdl::Program& program) {
  for (const RelationId copy : gdl::copies_for_supposed_moves(program)) copies_.insert(copy);
  if (std::ranges::any_of(program.rules, [&](const Rule& rule) { return needs_moves_apart(rule); }))
    copies_.clear();
}

bool MergedMoves::reads_a_copy(const Literal& literal) const {
  return literal.reads_relation() && copies_.contains(literal.relation);
}

bool MergedMoves::needs_moves_apart(const Rule& rule) const {
  const Rule rest = merged(rule);
  const auto is_left_unbound = [&](gdl::Variable variable) {
    return count_mentions(rest, variable) > 0 && std::ranges::none_of(rest.body, [&](const Literal& literal) {
             return literal.kind == Literal::Kind::holds && mentions(literal, variable);
           });
  };
  return std::ranges::any_of(rule.body, [&](const Literal& literal) {
    return reads_a_copy(literal) &&
           (literal.is_aggregate() ||
            std::ranges::any_of(gdl::variables_of({literal.arguments[0], literal.arguments[1]}),
                                is_left_unbound));
  });
}

Rule MergedMoves::merged(Rule rule) const {
  bool has_a_copy = false;
  const auto merge = [&](Literal& literal) {
    if (!reads_a_copy(literal)) return;
    literal.arguments[0] = literal.arguments[1] = number(0);
    has_a_copy = true;
  };
  merge(rule.head);
  std::ranges::for_each(rule.body, merge);
  if (!has_a_copy) return rule;
  const auto idle = std::ranges::find_if(rule.body, [&](const Literal& literal) {
    return gdl::binds_the_supposed_move(literal) &&
           std::ranges::all_of(gdl::variables_of(literal.arguments),
                               [&](gdl::Variable variable) { return count_mentions(rule, variable) == 1; });
  });
  if (idle != rule.body.end()) rule.body.erase(idle);
  rule.trace_variables();
  return rule;
}

gdl::Program MergedMoves::merged(gdl::Program program) const {
  for (Rule& rule : program.rules) rule = merged(std::move(rule));
  return program;
}

}  // namespace ludex::exporting
