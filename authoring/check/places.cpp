#include "authoring/check/places.h"

#include <algorithm>
#include <tuple>

namespace ludex::check {

gdl::Span first_rule_for(const gdl::Program& program, gdl::RelationId relation, std::optional<Role> role) {
  if (!program.defines(relation)) return {};
  const auto rank = [&](std::size_t index) {
    const gdl::Rule& rule = program.rules[index];
    const bool for_another = role && rule.head.arguments.front().kind == gdl::Pattern::Kind::ground &&
                             rule.head.arguments.front().term != program.roles[*role];
    return std::tuple(for_another, rule.generated, program.source->in_library(rule.span));
  };
  return program.rules[std::ranges::min(program.relations[relation].rules, {}, rank)].head.span;
}

}  // namespace ludex::check
