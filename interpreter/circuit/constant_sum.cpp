#include "interpreter/circuit/constant_sum.h"

#include <algorithm>
#include <map>
#include <set>

#include "gdl/program.h"
#include "interpreter/circuit/passes/exclusions.h"
#include "interpreter/circuit/passes/prover.h"

namespace ludex::circuit {
namespace {

// One player's goals, and when it has just one.
struct PlayerGoals {
  std::map<int, Signal> by_value;
  Signal well_formed;
};

PlayerGoals copy_goals(const Outcomes& goals, Rewriter& rules, Circuit& circuit, const TermStore& terms) {
  const Signals signals = rules.copy(goals.signals);
  PlayerGoals player;
  Signals valid;
  for (std::size_t index = 0; index < signals.size(); ++index) {
    const std::optional<int> value = gdl::goal_value(goals.terms[index], terms);
    if (!value) continue;
    player.by_value[*value] = circuit.either(player.by_value[*value], signals[index]);
    valid.push_back(signals[index]);
  }
  player.well_formed = circuit.both(circuit.any(valid), !several(circuit, signals));
  return player;
}

// The sums that are worth trying, each with an output that holds at an end of the game with another sum.
struct Counterexamples {
  std::vector<int> totals;
  Netlist netlist;
};

Counterexamples counterexamples_in(const GroundGame& game, const GameTraits& traits) {
  Counterexamples found;
  Circuit& circuit = found.netlist.circuit;
  Rewriter rules(game.circuit, circuit);
  const std::vector<Role> players = traits.players();
  const PlayerGoals first = copy_goals(game.roles[players[0]].goals, rules, circuit, *traits.terms);
  const PlayerGoals second = copy_goals(game.roles[players[1]].goals, rules, circuit, *traits.terms);
  if (first.by_value.empty() || second.by_value.empty()) return found;
  const Signal ends =
      circuit.all({rules.copy({&game.terminal, 1})[0], first.well_formed, second.well_formed});

  for (const int total : std::set{100, first.by_value.begin()->first + second.by_value.rbegin()->first,
                                  first.by_value.rbegin()->first + second.by_value.begin()->first}) {
    Signals fits;
    for (const auto& [value, holds] : first.by_value) {
      const auto rest = second.by_value.find(total - value);
      if (rest != second.by_value.end()) fits.push_back(circuit.both(holds, rest->second));
    }
    found.totals.push_back(total);
    found.netlist.outputs.push_back(circuit.both(ends, !circuit.any(fits)));
  }
  return found;
}

// Whatever facts hold. The gates nearest to the goals are usually enough.
bool never_holds(const Circuit& circuit, Signal signal) {
  constexpr std::size_t most_gates = 64'000;
  constexpr std::size_t growth = 4;
  WorkMeter meter(limits::circuit_work, "");
  Prover prover(circuit, meter);
  prover.require_any({signal});
  std::size_t gates = 0;
  for (std::size_t wanted = 250; wanted <= most_gates; wanted *= growth) {
    while (gates < wanted && prover.widen()) ++gates;
    if (prover.prove_impossible()) return true;
  }
  return false;
}

// Many counterexamples are states that play cannot reach, as when both players have won. So this asks for
// one that follows a legal step from a state that is not terminal, and whose facts keep to the exclusions.
std::optional<int> prove_over_a_step(const GroundGame& game, const GameTraits& traits,
                                     const Counterexamples& counterexamples) {
  Signals roots = game.next;
  for (const GroundRole& role : game.roles) std::ranges::copy(role.legal.signals, std::back_inserter(roots));
  Netlist step;
  Rewriter before(game.circuit, step.circuit);
  step.outputs = before.copy(roots);
  const Signal was_over = before.copy({&game.terminal, 1})[0];
  const Signals after = Rewriter(counterexamples.netlist.circuit, step.circuit, [&](Slot fluent) {
                          return step.outputs[fluent];
                        }).copy(counterexamples.netlist.outputs);

  Exclusions exclusions(game, step, traits, {});
  for (std::size_t index = 0; index < after.size(); ++index) {
    if (exclusions.never_in_a_step({!was_over, after[index]})) return counterexamples.totals[index];
  }
  return std::nullopt;
}

}  // namespace

std::optional<int> prove_constant_sum(const GroundGame& game, const GameTraits& traits) {
  const Counterexamples counterexamples = counterexamples_in(game, traits);
  try {
    for (std::size_t index = 0; index < counterexamples.totals.size(); ++index) {
      if (never_holds(counterexamples.netlist.circuit, counterexamples.netlist.outputs[index]))
        return counterexamples.totals[index];
    }
  } catch (const LimitError&) {
    return std::nullopt;
  }
  return prove_over_a_step(game, traits, counterexamples);
}

}  // namespace ludex::circuit
