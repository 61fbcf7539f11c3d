#include "interpreter/circuit/query_circuits.h"

#include <utility>

namespace ludex::circuit {

QueryCircuits build_query_circuits(const GroundGame& game, const Optimiser& optimiser) {
  QueryCircuits result;
  QueryLayout& layout = result.layout;
  layout.slots = layout.input_slots = game.input_slots;

  const auto write = [&](KernelCircuit& kernel, const Signals& signals) {
    kernel.write_from(layout.slots, signals);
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
    slots.score = {{write(result.goals, role.scores.bits), static_cast<Slot>(role.scores.bits.size())},
                   role.scores.lowest};
    slots.has_score = write(result.goals, {role.scores.given});
    slots.percepts = write_terms(result.percepts, role.percepts);
  }
  layout.faults = write_terms(result.advance, game.faults);
  result.advance.write_from(0, game.next);

  const auto finish = [&](KernelCircuit& kernel, const char* name) {
    kernel.name = name;
    kernel.netlist = optimiser.of_part(name).extract(game.circuit, kernel.netlist.outputs, game.move_slots());
  };
  finish(result.choices, "choices");
  finish(result.goals, "goals");
  finish(result.percepts, "percepts");
  finish(result.advance, "advance");
  return result;
}

HeuristicCircuit build_heuristic_circuit(const GroundGame& game, const Optimiser& optimiser) {
  HeuristicCircuit result;
  result.slots = static_cast<Slot>(game.fluents.size());
  for (const GroundRole& role : game.roles) {
    const PointBits& value = role.heuristics;
    result.values.push_back({{result.slots, static_cast<Slot>(value.bits.size())}, value.lowest});
    result.kernel.write_from(result.slots, value.bits);
    result.slots += result.values.back().bits.count;
  }
  KernelCircuit& kernel = result.kernel;
  kernel.name = "heuristic";
  kernel.netlist = optimiser.of_part(kernel.name).extract(game.circuit, kernel.netlist.outputs);
  return result;
}

}  // namespace ludex::circuit
