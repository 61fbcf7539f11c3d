#include "interpreter/tactics/threat_circuit.h"

#include <algorithm>
#include <map>

#include "interpreter/tactics/implication.h"

namespace ludex::tactics {
namespace {

using circuit::Circuit;
using circuit::Signal;
using circuit::Signals;
using circuit::Slot;

// The ways for a role to make one literal hold.
struct Ways {
  Signals by_any_move;
  Signals by_legal_move;
};

std::vector<Ways> ways_to_make(const Signals& wanted, const circuit::GroundGame& rules, Role role,
                               const Signals& facts, Circuit& circuit, WorkMeter& meter) {
  Signals legal;
  for (const circuit::GroundRole& each : rules.roles)
    std::ranges::copy(each.legal.signals, std::back_inserter(legal));
  Signals inputs = facts;
  meter.spend(rules.circuit.size());
  std::ranges::copy(
      circuit::Rewriter(rules.circuit, circuit, [&](Slot slot) { return facts[slot]; }).copy(legal),
      std::back_inserter(inputs));
  const Slot first = rules.roles[role].first_move_slot;
  const std::span<const Signal> moves =
      std::span(inputs).subspan(first, rules.roles[role].legal.signals.size());
  if (std::ranges::count(moves, circuit::never) + 1 >= std::ssize(moves)) return {};

  // It is copied for each move, so first it is made small.
  circuit::Netlist step;
  step.outputs = circuit::Rewriter(rules.circuit, step.circuit, [&](Slot slot) {
                   const bool is_own = slot - first < moves.size();
                   return inputs[slot] == circuit::never || (inputs[slot] == circuit::always && !is_own)
                              ? inputs[slot]
                              : step.circuit.input(slot);
                 }).copy(wanted);
  // A role with no choice makes whichever move is legal.
  const auto after = [&](std::size_t move) {
    meter.spend(step.circuit.size() + step.circuit.wires() / 4);
    return circuit::Rewriter(step.circuit, circuit,
                             [&](Slot slot) {
                               return slot - first < moves.size()
                                          ? circuit::never.inverted_if(slot - first == move)
                                          : inputs[slot];
                             })
        .copy(step.outputs);
  };
  const Signals untouched = after(moves.size());
  std::vector<Ways> ways(wanted.size());
  for (std::size_t move = 0; move < moves.size(); ++move) {
    if (moves[move] == circuit::never) continue;
    const Signals made = after(move);
    for (std::size_t index = 0; index < made.size(); ++index) {
      if (made[index] == untouched[index]) continue;
      ways[index].by_any_move.push_back(made[index]);
      ways[index].by_legal_move.push_back(circuit.both(moves[move], made[index]));
    }
  }
  return ways;
}

// The facts, or their negations, that `made` needs while `goal` does not yet hold.
Signals needs_of(Signal made, Signal goal, const Circuit& circuit, WorkMeter& meter) {
  std::vector<Signals> premises;
  for (const circuit::Node node : nodes_below(circuit, {&made, 1})) {
    if (circuit.gate(node) != circuit::Gate::input || node == goal.node()) continue;
    for (const bool absent : {false, true}) premises.push_back({Signal(node, absent), !goal});
  }
  const auto prevents = implications(circuit, premises, std::array{!made}, meter);
  Signals needs;
  for (std::size_t index = 0; index < premises.size(); ++index) {
    if (prevents[index][0]) needs.push_back(!premises[index][0]);
  }
  return needs;
}

}  // namespace

ThreatSignals threat_signals(const circuit::GroundGame& rules, Role role, const WinningSets& wins,
                             const Signals& facts, Circuit& circuit, WorkMeter& meter) {
  const auto holds = [&](FactLiteral literal) { return facts[literal.fluent].inverted_if(literal.absent); };
  std::map<FactLiteral, Signals> rests;
  for (const std::vector<FactLiteral>& set : wins.sets) {
    meter.spend(set.size() * set.size());
    for (const FactLiteral last : set) {
      Signals rest;
      for (const FactLiteral other : set) rest.push_back(other == last ? circuit::always : holds(other));
      rests[last].push_back(circuit.all(std::move(rest)));
    }
  }
  Signals wanted;
  for (const auto& [last, rest] : rests) wanted.push_back(rules.next[last.fluent].inverted_if(last.absent));
  const std::vector<Ways> ways = ways_to_make(wanted, rules, role, facts, circuit, meter);

  ThreatSignals threats;
  auto entry = rests.begin();
  for (const Ways& own : ways) {
    const auto& [last, rest] = *entry++;
    const Signal lacks_one = circuit.any(rest);
    const Signal can_add = circuit.any(own.by_legal_move);
    if (can_add == circuit::never) continue;
    threats.ripe.push_back(circuit.both(lacks_one, can_add));
    if (lacks_one == circuit::always) continue;
    Signals needs = needs_of(circuit.any(own.by_any_move), holds(last), circuit, meter);
    if (needs.empty()) needs = needs_of(can_add, holds(last), circuit, meter);
    needs.push_back(lacks_one);
    threats.open.push_back(circuit.all(std::move(needs)));
  }
  return threats;
}

}  // namespace ludex::tactics
