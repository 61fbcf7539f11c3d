#include "gdl/program.h"

#include <algorithm>
#include <cctype>
#include <charconv>
#include <unordered_set>

namespace ludex::gdl {

std::vector<Variable> variables_of(const std::vector<Pattern>& patterns) {
  std::vector<Variable> variables;
  std::vector<bool> seen;
  for (const Pattern& pattern : patterns) {
    for_each_variable(pattern, [&](const Pattern& use) {
      if (use.variable >= seen.size()) seen.resize(use.variable + 1);
      if (!seen[use.variable]) variables.push_back(use.variable);
      seen[use.variable] = true;
    });
  }
  return variables;
}

void Rule::trace_variables() {
  head.needs = variables_of(head.arguments);
  std::unordered_set<Variable> outside_aggregates(head.needs.begin(), head.needs.end());
  for (Literal& literal : body) {
    literal.needs = variables_of(literal.arguments);
    literal.gives = literal.result ? variables_of({*literal.result}) : std::vector<Variable>{};
    if (literal.kind == Literal::Kind::holds) std::swap(literal.needs, literal.gives);
    outside_aggregates.insert(literal.gives.begin(), literal.gives.end());
    if (!literal.is_aggregate()) outside_aggregates.insert(literal.needs.begin(), literal.needs.end());
  }
  // An aggregate ranges over the variables that only aggregates mention, and groups by the others.
  for (Literal& literal : body) {
    if (!literal.is_aggregate()) continue;
    std::erase_if(literal.needs, [&](Variable variable) { return !outside_aggregates.contains(variable); });
  }
}

Program::Program(std::shared_ptr<const Source> text) : source(std::move(text)) {
  const std::initializer_list<std::pair<const char*, std::size_t>> of_gdl = {
      {"role", 1}, {"init", 1},     {"true", 1}, {"does", 2}, {"next", 1}, {"legal", 2},
      {"goal", 2}, {"terminal", 0}, {"sees", 2}, {"base", 1}, {"input", 2}};
  for (const auto& [name, arity] : of_gdl) relation_named(name, arity);
  const std::initializer_list<std::pair<const char*, std::size_t>> beyond_gdl = {
      {"$acts", 1},       {"$weight", 3}, {"$fault", 2},  {"$added", 1}, {"$deleted", 1},
      {"$score", 2},      {"$setup", 1},  {"$pool", 3},   {"$unmet", 2}, {"$heuristic", 2},
      {"$preference", 3}, {"$reply", 2},  {"$display", 1}};
  for (const auto& [name, arity] : beyond_gdl) add_relation(name, arity);
}

RelationId Program::relation_named(const std::string& name, std::size_t arity) {
  const auto [entry, added] = by_name_.try_emplace({name, arity});
  if (added) {
    entry->second = add_relation(name, arity);
    relations.back().helper = false;
  }
  return entry->second;
}

RelationId Program::add_relation(std::string name, std::size_t arity) {
  Relation& relation = relations.emplace_back();
  relation.name = std::move(name);
  relation.arity = arity;
  relation.helper = true;
  return static_cast<RelationId>(relations.size() - 1);
}

std::string settings_of(const Program& program) {
  const auto is_plain = [](unsigned char byte) {
    return std::isalnum(byte) != 0 || byte == '_' || byte == '-';
  };
  std::string settings;
  for (const auto& [name, value] : program.parameters) {
    if (!std::ranges::all_of(value, is_plain)) continue;
    settings.append(settings.empty() ? "" : " ").append(name).append("=").append(value);
  }
  return settings;
}

std::optional<int> goal_value(Term term, const TermStore& terms) {
  int value = -1;
  if (is_integer(term)) {
    value = integer_value(term);
  } else {
    // A number with leading zeros is a symbol.
    const std::string text = terms.text(term);
    const char* end = text.data() + text.size();
    if (std::from_chars(text.data(), end, value).ptr != end) return std::nullopt;
  }
  return value >= 0 && value <= 100 ? std::optional(value) : std::nullopt;
}

}  // namespace ludex::gdl
