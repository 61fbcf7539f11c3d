#include "interpreter/tactics/winning_sets.h"

#include <algorithm>
#include <set>

#include "gdl/program.h"
#include "interpreter/circuit/passes/exclusions.h"
#include "interpreter/symmetry/normal_form.h"
#include "interpreter/tactics/implication.h"

namespace ludex::tactics {
namespace {

using circuit::Circuit;
using circuit::Signal;
using circuit::Signals;

Signals factors_of(const Circuit& circuit, Signal signal) {
  if (signal.inverted() || circuit.gate(signal.node()) != circuit::Gate::conjunction) return {signal};
  const std::span<const Signal> fanins = circuit.fanins(signal.node());
  return {fanins.begin(), fanins.end()};
}

// Those alternatives of a disjunction that test nothing but facts.
std::vector<Signals> products_of_facts(const Circuit& circuit, Signal sum, std::size_t fluents) {
  const auto is_fact = [&](Signal signal) {
    return circuit.gate(signal.node()) == circuit::Gate::input && circuit.slot(signal.node()) < fluents;
  };
  std::vector<Signals> products;
  for (const Signal failure : factors_of(circuit, !sum)) {
    if (Signals factors = factors_of(circuit, !failure); std::ranges::all_of(factors, is_fact))
      products.push_back(std::move(factors));
  }
  return products;
}

// `holds` has an entry for each goal of each role. It gives nothing unless every player's goal is known.
std::vector<int> goals_that_follow(const std::vector<bool>& holds, const Game& game,
                                   const circuit::GroundGame& rules) {
  std::vector<int> goals(game.role_count(), no_goal);
  auto next = holds.begin();
  for (Role role = 0; role < goals.size(); ++role) {
    for (const Term goal : rules.roles[role].goals.terms) {
      if (*next++) goals[role] = gdl::goal_value(goal, game.terms()).value_or(no_goal);
    }
  }
  const std::vector<Role> players = game.traits().players();
  const auto is_unknown = [&](Role role) { return goals[role] == no_goal; };
  if (players.size() == 2 && std::ranges::count_if(players, is_unknown) == 1) {
    const std::size_t unknown = is_unknown(players[0]) ? 0 : 1;
    if (const std::optional<int> sum = game.constant_sum())
      goals[players[unknown]] = *sum - goals[players[1 - unknown]];
  }
  return std::ranges::any_of(players, is_unknown) ? std::vector<int>() : goals;
}

// Whether each literal is proved to outlast every legal step. Proofs that fail are the slow ones, and where
// one piece can go so can most, so it stops at the first.
bool all_last(const std::set<FactLiteral>& literals, const Game& game, const circuit::GroundGame& rules,
              WorkMeter& meter) {
  if (literals.empty()) return true;
  Signals roots = rules.next;
  for (const circuit::GroundRole& role : rules.roles)
    std::ranges::copy(role.legal.signals, std::back_inserter(roots));
  circuit::Netlist step;
  step.outputs = circuit::Rewriter(rules.circuit, step.circuit).copy(roots);
  for (const FactLiteral literal : literals) step.circuit.input(literal.fluent);
  circuit::Exclusions exclusions(rules, step, game.traits(), {});
  return std::ranges::all_of(literals, [&](FactLiteral literal) {
    const Signals before = {step.circuit.input(literal.fluent).inverted_if(literal.absent)};
    const Signal after = step.outputs[literal.fluent].inverted_if(literal.absent);
    return implications(step.circuit, {&before, 1}, {&after, 1}, meter)[0][0] ||
           exclusions.never_in_a_step({before[0], !after});
  });
}

}  // namespace

std::vector<WinningSets> find_winning_sets(const Game& game, const circuit::GroundGame& rules,
                                           WorkMeter& meter) {
  Signals outputs = {rules.terminal};
  for (const circuit::GroundRole& role : rules.roles)
    std::ranges::copy(role.goals.signals, std::back_inserter(outputs));
  const circuit::Netlist ending = symmetry::normal_form_of(rules, outputs, meter).netlist;
  const std::vector<Signals> products =
      products_of_facts(ending.circuit, ending.outputs[0], rules.fluents.size());
  const std::vector<std::vector<bool>> goals_held =
      implications(ending.circuit, products, std::span(ending.outputs).subspan(1, outputs.size() - 1), meter);

  std::vector<WinningSets> of_role(game.role_count());
  std::set<FactLiteral> in_longer_sets;
  for (const Role role : game.traits().players()) {
    const int highest = game.traits().highest_goal(role);
    WinningSets& own = of_role[role];
    for (std::size_t index = 0; index < products.size(); ++index) {
      const std::vector<int> goals = goals_that_follow(goals_held[index], game, rules);
      if (goals.empty() || goals[role] != highest || (!own.goals.empty() && own.goals != goals)) continue;
      own.goals = goals;
      std::vector<FactLiteral>& set = own.sets.emplace_back();
      for (const Signal fact : products[index])
        set.push_back({ending.circuit.slot(fact.node()), fact.inverted()});
      if (set.size() > 1) in_longer_sets.insert(set.begin(), set.end());
    }
  }
  if (!all_last(in_longer_sets, game, rules, meter)) {
    for (WinningSets& own : of_role) std::erase_if(own.sets, [](const auto& set) { return set.size() > 1; });
  }
  return of_role;
}

}  // namespace ludex::tactics
