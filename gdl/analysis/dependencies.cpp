#include "gdl/analysis/dependencies.h"

#include <algorithm>
#include <map>
#include <numeric>

#include "base/graph.h"

namespace ludex::gdl {
namespace {

// False only if no ground term fits both. Repeated variables are not compared.
bool may_unify(const Pattern& a, const Pattern& b, const TermStore& terms) {
  using Kind = Pattern::Kind;
  if (a.kind == Kind::variable || b.kind == Kind::variable) return true;
  if (a.kind == Kind::ground) return b.kind == Kind::ground ? a.term == b.term : may_unify(b, a, terms);
  const bool ground = b.kind == Kind::ground;
  if (a.term != (ground ? terms.functor(b.term) : b.term)) return false;
  if (a.arguments.size() != (ground ? terms.arguments(b.term).size() : b.arguments.size())) return false;
  for (std::size_t index = 0; index < a.arguments.size(); ++index) {
    const bool fits =
        ground ? may_unify(a.arguments[index], Pattern::of_term(terms.arguments(b.term)[index]), terms)
               : may_unify(a.arguments[index], b.arguments[index], terms);
    if (!fits) return false;
  }
  return true;
}

bool on_cycle(const Program& program, const Rule& rule, const Literal& literal) {
  return literal.reads_relation() &&
         program.relations[literal.relation].stratum == program.relations[rule.head.relation].stratum;
}

struct NegativeCycle {
  Span span;
  std::uint32_t stratum;
  std::string description;
};

std::vector<NegativeCycle> negative_cycles(const Program& program) {
  std::vector<NegativeCycle> cycles;
  for (const Rule& rule : program.rules) {
    for (const Literal& literal : rule.body) {
      if (!literal.needs_whole_relation() || !on_cycle(program, rule, literal)) continue;
      const Relation& head = program.relations[rule.head.relation];
      const std::string& used = program.relations[literal.relation].name;
      const char* how = literal.is_aggregate() ? "total" : "negation";
      cycles.push_back({literal.span, head.stratum,
                        used == head.name ? fmt::format("{} depends on its own {}", head.name, how)
                                          : fmt::format("{0} depends on the {1} of {2}, which depends on {0}",
                                                        head.name, how, used)});
    }
  }
  return cycles;
}

// Points each literal on a cycle in these strata at a copy of just the rules that could prove it.
void split_relations(Program& program, const std::vector<bool>& strata) {
  // Beyond this the cycle is reported as it stands, so that the check stays quick on any file.
  constexpr std::size_t most_work = 1'000'000;
  std::size_t work = 0;
  std::map<std::pair<RelationId, std::vector<std::size_t>>, RelationId> copies;
  for (Rule& rule : program.rules) {
    if (!strata[program.relations[rule.head.relation].stratum]) continue;
    for (Literal& literal : rule.body) {
      if (!on_cycle(program, rule, literal) || work > most_work) continue;
      const Relation whole = program.relations[literal.relation];
      std::vector<std::size_t> provers;
      for (const std::size_t index : whole.rules) {
        work += program.rules[index].body.size() + 1;
        const auto fits = [&](const Pattern& a, const Pattern& b) { return may_unify(a, b, *program.terms); };
        if (std::ranges::equal(literal.arguments, program.rules[index].head.arguments, fits)) {
          provers.push_back(index);
        }
      }
      const auto [copy, added] = copies.try_emplace({literal.relation, std::move(provers)});
      if (added) copy->second = program.add_relation(whole.name, whole.arity);
      literal.relation = copy->second;
    }
  }
  for (const auto& [original, relation] : copies) {
    for (const std::size_t index : original.second) {
      Rule rule = program.rules[index];
      rule.head.relation = relation;
      program.rules.push_back(std::move(rule));
    }
  }
}

}  // namespace

void analyse_dependencies(Program& program) {
  std::vector<Relation>& relations = program.relations;
  std::vector<Dependency> edges;
  for (Relation& relation : relations) relation.rules.clear();
  for (std::size_t index = 0; index < program.rules.size(); ++index) {
    const Rule& rule = program.rules[index];
    relations[rule.head.relation].rules.push_back(index);
    for (const Literal& literal : rule.body) {
      if (literal.reads_relation()) edges.emplace_back(rule.head.relation, literal.relation);
    }
  }
  const std::vector<std::uint32_t> stratum = strong_components(relations.size(), edges);
  std::ranges::sort(edges, {}, [&](const Dependency& edge) { return stratum[edge.first]; });

  std::vector<Timing> timing(relations.size(), Timing::fixed);
  std::vector<bool> recursive(relations.size());
  std::vector<bool> used(relations.size());
  timing[stratum[keyword::is_true]] = Timing::per_state;
  timing[stratum[keyword::does]] = Timing::per_move;
  for (const auto& [head, body] : edges) {
    timing[stratum[head]] = std::max(timing[stratum[head]], timing[stratum[body]]);
    if (stratum[head] == stratum[body]) recursive[stratum[head]] = true;
  }
  for (RelationId root = 0; root < keyword::count; ++root) {
    if (root != keyword::base && root != keyword::input && root != keyword::display)
      used[stratum[root]] = true;
  }
  for (auto edge = edges.rbegin(); edge != edges.rend(); ++edge) {
    if (used[stratum[edge->first]]) used[stratum[edge->second]] = true;
  }
  for (RelationId id = 0; id < relations.size(); ++id) {
    relations[id].stratum = stratum[id];
    relations[id].timing = timing[stratum[id]];
    relations[id].recursive = recursive[stratum[id]];
    relations[id].used_in_play = used[stratum[id]];
  }
}

std::vector<bool> relations_beneath(const Program& program, std::vector<RelationId> roots) {
  std::vector<bool> found(program.relations.size());
  while (!roots.empty()) {
    const RelationId relation = roots.back();
    roots.pop_back();
    if (found[relation]) continue;
    found[relation] = true;
    for (const std::size_t index : program.relations[relation].rules) {
      for (const Literal& literal : program.rules[index].body) {
        if (literal.reads_relation()) roots.push_back(literal.relation);
      }
    }
  }
  return found;
}

void stratify(Program& program, Diagnostics& diagnostics) {
  const std::vector<NegativeCycle> apparent = negative_cycles(program);
  if (apparent.empty()) return;
  std::vector<bool> strata(program.relations.size());
  for (const NegativeCycle& cycle : apparent) strata[cycle.stratum] = true;
  split_relations(program, strata);
  analyse_dependencies(program);

  std::set<std::uint32_t> reported;
  for (const NegativeCycle& cycle : negative_cycles(program)) {
    diagnostics.error(cycle.span, "{}, so it has no clear meaning", cycle.description);
    reported.insert(cycle.span.offset);
  }
  for (const NegativeCycle& cycle : apparent) {
    if (reported.contains(cycle.span.offset)) continue;
    diagnostics.warning(cycle.span,
                        "{}; the arguments keep the cases apart, but other programs may refuse this",
                        cycle.description);
  }
}

}  // namespace ludex::gdl
