#include "interpreter/circuit/query_circuits.h"

#include <utility>

#include "interpreter/circuit/optimiser.h"

namespace ludex::circuit {

QueryCircuits build_query_circuits(const GroundGame& game, WorkMeter& meter) {
  QueryCircuits result;
  QueryLayout& layout = result.layout;
  layout.fluents = {game.fluents, 0};
  layout.slots = layout.input_slots = game.input_slots;

  const auto write_at = [](KernelCircuit& kernel, const Signals& signals, Slot slot) {
    for (const Signal signal : signals) {
      kernel.netlist.outputs.push_back(signal);
      kernel.destinations.push_back(slot++);
    }
  };
  const auto write = [&](KernelCircuit& kernel, const Signals& signals) {
    write_at(kernel, signals, layout.slots);
    return std::exchange(layout.slots, layout.slots + static_cast<Slot>(signals.size()));
  };
  const auto write_terms = [&](KernelCircuit& kernel, const Outcomes& outcomes) {
    return TermSlots{outcomes.terms, write(kernel, outcomes.signals)};
  };

  layout.terminal = write(result.choices, {game.terminal});
  for (const GroundRole& role : game.roles) {
    QueryLayout::OfRole& slots = layout.roles.emplace_back();
    slots.moves = {role.legal.terms, role.first_move_slot};
    slots.legal = write_terms(result.choices, role.legal);
    for (const Number& weight : role.weights) {
      slots.weights.push_back({write(result.choices, weight.bits), static_cast<Slot>(weight.bits.size())});
    }
    slots.goals = write_terms(result.goals, role.goals);
    slots.scores = write_terms(result.goals, role.scores);
    slots.percepts = write_terms(result.percepts, role.percepts);
  }
  layout.faults = write_terms(result.advance, game.faults);
  write_at(result.advance, game.next, 0);

  for (KernelCircuit* kernel : {&result.choices, &result.goals, &result.percepts, &result.advance}) {
    Netlist& netlist = kernel->netlist;
    netlist.outputs = Rewriter(game.circuit, netlist.circuit).copy(netlist.outputs);
    netlist = optimise(netlist, game.move_slots(), meter);
  }
  return result;
}

}  // namespace ludex::circuit
