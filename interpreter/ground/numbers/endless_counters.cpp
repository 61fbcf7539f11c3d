#include "interpreter/ground/numbers/endless_counters.h"

#include <algorithm>

#include "interpreter/ground/numbers/number_columns.h"

namespace ludex::relational {
namespace {

using gdl::Literal;
using gdl::Pattern;

bool is_only_passed_on(const Pattern& value, const gdl::Rule& rule, const gdl::Program& program) {
  const VariableUses uses(rule, program, std::vector<bool>(rule.head.arguments.size()));
  return is_variable(value) && uses.mentions[value.variable] == 2;
}

bool starts_with(const std::vector<Pattern>& all, std::span<const Pattern> start) {
  return all.size() >= start.size() && std::equal(start.begin(), start.end(), all.begin());
}

// Whether the front end's rules make the relation's first columns such a fact, whatever the last of them is.
bool is_stored_as(gdl::RelationId relation, const Pattern& fact, const gdl::Program& program) {
  if (!program.relations[relation].helper || program.relations[relation].recursive) return false;
  return std::ranges::any_of(program.rules, [&](const gdl::Rule& rule) {
    const auto changes = [&](const Literal& literal) { return changes_in_play(literal, program); };
    if (!rule.generated || std::ranges::count_if(rule.body, changes) != 1) return false;
    const Literal& source = *std::ranges::find_if(rule.body, changes);
    if (source.kind != Literal::Kind::holds || source.relation != relation) return false;
    const std::span<const Pattern> columns = std::span(source.arguments).first(fact.arguments.size());
    if (!is_only_passed_on(columns.back(), rule, program)) return false;
    if (rule.head.relation != gdl::keyword::added)
      return starts_with(rule.head.arguments, columns) && is_stored_as(rule.head.relation, fact, program);
    const Pattern& stored = rule.head.arguments.front();
    return stored.term == fact.term && std::ranges::equal(stored.arguments, columns);
  });
}

}  // namespace

std::optional<Pattern> find_endless_counter(const gdl::Rule& rule, const gdl::Program& program) {
  for (const Literal& change : rule.body) {
    if (change.kind != Literal::Kind::add && change.kind != Literal::Kind::subtract) continue;
    for (const Literal& read : rule.body) {
      if (read.kind != Literal::Kind::holds || read.relation != gdl::keyword::is_true) continue;
      const Pattern& fact = read.arguments.front();
      if (fact.arguments.empty() || fact.arguments.back() != change.arguments.front()) continue;
      std::vector<Pattern> changed = fact.arguments;
      changed.back() = *change.result;
      if (starts_with(rule.head.arguments, changed) &&
          is_only_passed_on(fact.arguments.back(), rule, program) &&
          is_only_passed_on(changed.back(), rule, program) && is_stored_as(rule.head.relation, fact, program))
        return fact;
    }
  }
  return std::nullopt;
}

}  // namespace ludex::relational
