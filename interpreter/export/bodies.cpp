#include "interpreter/export/bodies.h"

#include <algorithm>

#include "gdl/analysis/bindings.h"

namespace ludex::exporting {
namespace {}  // namespace

void put_filters_after_binders(Rule& rule) {
  std::vector<bool> bound(rule.variable_count);
  for (auto next = rule.body.begin(); next != rule.body.end(); ++next) {
    const auto ready = std::find_if(
        next, rule.body.end(), [&](const Literal& literal) { return gdl::all_bound(literal.needs, bound); });
    if (ready == rule.body.end()) throw std::logic_error("an unsafe rule reached the export");
    std::rotate(next, ready, ready + 1);
    for (const gdl::Variable variable : next->gives) bound[variable] = true;
  }
}

void insert_filter(Rule& rule, Literal filter) {
  const std::vector<gdl::Variable> needs = gdl::variables_of(filter.arguments);
  std::vector<bool> bound(rule.variable_count);
  auto place = rule.body.begin();
  for (; place != rule.body.end() && !gdl::all_bound(needs, bound); ++place) {
    for (const gdl::Variable variable : place->gives) bound[variable] = true;
  }
  rule.body.insert(place, std::move(filter));
  rule.trace_variables();
}

bool is_on_cycle(const gdl::Program& program, const Rule& rule, const Literal& literal) {
  const gdl::Relation& head = program.relations[rule.head.relation];
  const gdl::Relation& used = program.relations[literal.relation];
  // A relation added since the last analysis has no stratum yet, and is not marked recursive.
  return literal.kind == Literal::Kind::holds && used.recursive && used.stratum == head.stratum;
}

std::optional<std::vector<Literal>> binders_of(const Pattern& pattern, const Rule& rule,
                                               const gdl::Program& program, Cycle cycle) {
  std::vector<Literal> candidates;
  for (const Literal& literal : rule.body) {
    if (literal.kind == Literal::Kind::holds &&
        (cycle == Cycle::allow || !is_on_cycle(program, rule, literal)))
      candidates.push_back(literal);
  }
  std::stable_partition(candidates.begin(), candidates.end(),
                        [&](const Literal& literal) { return !is_on_cycle(program, rule, literal); });
  std::vector<gdl::Variable> unbound = gdl::variables_of({pattern});
  std::vector<Literal> binders;
  for (Literal& literal : candidates) {
    const auto given = [&](gdl::Variable variable) {
      return std::ranges::count(literal.gives, variable) > 0;
    };
    if (std::erase_if(unbound, given) > 0) binders.push_back(std::move(literal));
  }
  return unbound.empty() ? std::optional(std::move(binders)) : std::nullopt;
}

}  // namespace ludex::exporting
