#include "interpreter/circuit/playout_circuits.h"

#include <algorithm>

#include "gdl/program.h"
#include "interpreter/circuit/optimiser.h"
#include "interpreter/circuit/selector.h"

namespace ludex::circuit {
namespace {

// What a step computes, before the moves are tied to a selector.
struct StepLogic {
  Signal terminal;
  Signals kept;                              // for scoring
  std::vector<std::vector<Number>> weights;  // for each role and move; 0 where illegal
  Signal fault;
  Signals next;

  // These don't depend on the moves.
  std::vector<Signal*> before_moves() {
    std::vector<Signal*> signals = {&terminal};
    for (Signal& signal : kept) signals.push_back(&signal);
    for (std::vector<Number>& of_role : weights) {
      for (Number& weight : of_role) {
        for (Signal& bit : weight.bits) signals.push_back(&bit);
      }
    }
    return signals;
  }
  std::vector<Signal*> after_moves() {
    std::vector<Signal*> signals = {&fault};
    for (Signal& signal : next) signals.push_back(&signal);
    return signals;
  }
};

Signals values_of(const std::vector<Signal*>& places) {
  Signals values;
  values.reserve(places.size());
  for (const Signal* place : places) values.push_back(*place);
  return values;
}

void assign(const std::vector<Signal*>& places, const Signals& values) {
  for (std::size_t index = 0; index < places.size(); ++index) *places[index] = values[index];
}

void write(KernelCircuit& kernel, Slot slot, Signal value) {
  kernel.netlist.outputs.push_back(value);
  kernel.destinations.push_back(slot);
}

std::size_t operations_of(const KernelCircuit& kernel) {
  return Cone(kernel.netlist.circuit, kernel.netlist.outputs).operations + kernel.destinations.size();
}

class PlayoutBuilder {
 public:
  PlayoutBuilder(const GroundGame& game, const GameTraits& traits, WorkMeter& meter)
      : game_(game), traits_(traits), meter_(meter), circuit_(game.circuit) {}

  PlayoutCircuits build() {
    layout_.slots = static_cast<Slot>(game_.fluents.size());
    layout_.active = layout_.slots++;
    layout_.phases = find_phases(game_, traits_, meter_);
    gather_step_logic();
    build_score();
    const Slot first_random = layout_.slots;
    for (std::size_t phase = 0; phase < layout_.phases.size(); ++phase) build_step(phase, first_random);
    result_.layout = std::move(layout_);
    return std::move(result_);
  }

 private:
  [[nodiscard]] std::string name_of(Role role) const { return traits_.terms->text(traits_.roles[role]); }

  void gather_step_logic() {
    logic_.terminal = game_.terminal;
    logic_.fault = circuit_.any(game_.faults.signals);
    logic_.next = game_.next;
    for (Role role = 0; role < game_.roles.size(); ++role) {
      const GroundRole& ground = game_.roles[role];
      std::vector<Number>& weights = logic_.weights.emplace_back();
      for (std::size_t move = 0; move < ground.legal.signals.size(); ++move) {
        const Signal legal = ground.legal.signals[move];
        weights.push_back(ground.weights.empty() ? Number::constant_if(legal, 1)
                                                 : masked(circuit_, legal, ground.weights[move]));
      }
      layout_.step_alarms.push_back(
          {layout_.slots++, name_of(role) + " has no legal move, but the game is not over"});
    }
    layout_.step_alarms.push_back({layout_.slots++, "a rule reports a fault"});
  }

  // Adds the role's goal in binary to the score circuit, and its alarms to `alarms`.
  void encode_goal(Role role, std::vector<std::pair<std::string, Signal>>& alarms) {
    const Outcomes& goals = game_.roles[role].goals;
    Signals bits(goal_bits, never);
    Signal some = never;
    Signal several = never;
    Signal invalid = never;
    for (std::size_t index = 0; index < goals.terms.size(); ++index) {
      const Signal holds = goals.signals[index];
      const std::optional<int> value = gdl::goal_value(goals.terms[index], *traits_.terms);
      if (!value) invalid = circuit_.either(invalid, holds);
      for (Slot bit = 0; bit < goal_bits; ++bit) {
        if ((value.value_or(0) >> bit) % 2 != 0) bits[bit] = circuit_.either(bits[bit], holds);
      }
      several = circuit_.either(several, circuit_.both(some, holds));
      some = circuit_.either(some, holds);
    }
    for (const Signal bit : bits) write(result_.score, layout_.slots++, bit);
    const std::string name = name_of(role);
    if (traits_.chance != role) alarms.emplace_back(name + " has no goal in a terminal state", !some);
    alarms.emplace_back(name + " has more than one goal in a terminal state", several);
    alarms.emplace_back(name + " has a goal that is not a whole number from 0 to 100", invalid);
  }

  // The signals that scoring reads and that a step has anyway: the state, and the parts of `terminal`.
  [[nodiscard]] Signals frontier_of(const Signals& outputs) const {
    const Cone terminal(circuit_, {&game_.terminal, 1});
    std::vector<bool> seen(circuit_.size());
    Signals frontier;
    for (Signals waiting = outputs; !waiting.empty();) {
      const Node node = waiting.back().node();
      waiting.pop_back();
      if (seen[node] || circuit_.gate(node) == Gate::constant) continue;
      seen[node] = true;
      if (terminal.uses[node] > 0 || circuit_.gate(node) == Gate::input) {
        frontier.emplace_back(node, false);
      } else {
        waiting.insert(waiting.end(), circuit_.fanins(node).begin(), circuit_.fanins(node).end());
      }
    }
    std::ranges::sort(frontier);
    return frontier;
  }

  void build_score() {
    KernelCircuit& score = result_.score;
    std::vector<std::pair<std::string, Signal>> alarms;
    layout_.first_goal_bit = layout_.slots;
    for (Role role = 0; role < game_.roles.size(); ++role) encode_goal(role, alarms);
    for (auto& [message, signal] : alarms) {
      if (signal == never) continue;
      layout_.score_alarms.push_back({layout_.slots, std::move(message)});
      write(score, layout_.slots++, signal);
    }

    logic_.kept = frontier_of(score.netlist.outputs);
    first_kept_ = layout_.slots;
    Rewriter from_kept(circuit_, score.netlist.circuit);
    for (const Signal kept : logic_.kept)
      from_kept.replace(kept.node(), score.netlist.circuit.input(layout_.slots++));
    score.netlist.outputs = from_kept.copy(score.netlist.outputs);
    score.netlist = optimise(score.netlist, {}, meter_);
    layout_.score_operations = operations_of(score);
  }

  // Folds in what the phase knows. The signals of `logic` then refer to the result.
  Circuit specialise(StepLogic& logic, const Phase& phase) {
    std::vector<Signal*> places = logic.before_moves();
    for (Signal* place : logic.after_moves()) places.push_back(place);
    Netlist netlist;
    const auto input = [&](Slot slot) {
      return phase.known[slot] ? never.inverted_if(*phase.known[slot]) : netlist.circuit.input(slot);
    };
    meter_.spend(circuit_.wires() / 4);
    netlist.outputs = Rewriter(circuit_, netlist.circuit, input).copy(values_of(places));

    std::vector<OneHotGroup> groups = game_.move_slots();
    for (OneHotGroup& moves : groups)
      std::erase_if(moves, [&](Slot slot) { return phase.known[slot].has_value(); });
    netlist = optimise(netlist, groups, meter_);
    assign(places, netlist.outputs);
    return std::move(netlist.circuit);
  }

  void build_step(std::size_t phase, Slot first_random) {
    const Phase& following = layout_.phases[(phase + 1) % layout_.phases.size()];
    StepLogic logic = logic_;
    for (Slot slot = 0; slot < logic.next.size(); ++slot) {
      if (following.known[slot]) logic.next[slot] = never;
    }
    const Circuit specialised = specialise(logic, layout_.phases[phase]);

    KernelCircuit& step = result_.steps.emplace_back();
    Circuit& circuit = step.netlist.circuit;
    Signals chosen;
    const auto fluents = static_cast<Slot>(game_.fluents.size());
    Rewriter rewriter(specialised, circuit, [&](Slot slot) {
      return slot < fluents ? circuit.input(slot) : chosen[slot - fluents];
    });
    assign(logic.before_moves(), rewriter.copy(values_of(logic.before_moves())));

    SlotRange random{first_random, 0};
    Signals troubles;
    for (std::vector<Number>& weights : logic.weights) {
      for (Number& weight : weights) {
        if (std::ranges::count(weight.bits, never) == std::ssize(weight.bits)) weight = {};
      }
      const Selection selection =
          select(circuit, weights, [&] { return circuit.input(random.first + random.count++); });
      chosen.insert(chosen.end(), selection.chosen.begin(), selection.chosen.end());
      troubles.push_back(selection.stuck);
    }
    assign(logic.after_moves(), rewriter.copy(values_of(logic.after_moves())));
    troubles.push_back(logic.fault);

    write_flags(step, logic, troubles);
    for (Slot slot = 0; slot < fluents; ++slot) {
      if (!following.known[slot]) write(step, slot, logic.next[slot]);
    }
    layout_.steps.push_back({random, operations_of(step)});
    layout_.slots = std::max(layout_.slots, random.first + random.count);
    meter_.spend(layout_.steps.back().operations);
  }

  // `troubles` has a signal for each step alarm.
  void write_flags(KernelCircuit& step, const StepLogic& logic, const Signals& troubles) const {
    Circuit& circuit = step.netlist.circuit;
    const Signal active = circuit.input(layout_.active);
    const Signal going = circuit.both(active, !logic.terminal);
    write(step, layout_.active, circuit.both(going, !circuit.any(troubles)));
    for (std::size_t index = 0; index < troubles.size(); ++index) {
      const Slot slot = layout_.step_alarms[index].slot;
      write(step, slot, circuit.either(circuit.input(slot), circuit.both(going, troubles[index])));
    }
    Slot slot = first_kept_;
    for (const Signal kept : logic.kept) {
      write(step, slot, circuit.choose(active, kept, circuit.input(slot)));
      ++slot;
    }
  }

  const GroundGame& game_;
  const GameTraits& traits_;
  WorkMeter& meter_;
  Circuit circuit_;  // the game's, and a little more
  StepLogic logic_;
  Slot first_kept_ = 0;
  PlayoutLayout layout_;
  PlayoutCircuits result_;
};

}  // namespace

PlayoutCircuits build_playout_circuits(const GroundGame& game, const GameTraits& traits, WorkMeter& meter) {
  return PlayoutBuilder(game, traits, meter).build();
}

}  // namespace ludex::circuit
