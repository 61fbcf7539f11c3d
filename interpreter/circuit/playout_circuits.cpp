#include "interpreter/circuit/playout_circuits.h"

#include <algorithm>
#include <utility>

#include "interpreter/circuit/optimiser.h"
#include "interpreter/circuit/selector.h"

namespace ludex::circuit {
namespace {

using Places = std::vector<Signal*>;

void include(Places& places, Signals& signals) {
  for (Signal& signal : signals) places.push_back(&signal);
}

// What a step computes, before the moves are tied to a selector.
struct StepLogic {
  Signal terminal;
  Signals kept;  // for scoring
  std::vector<Options> roles;
  Signal fault;
  Signals next;

  Places of_options() {
    Places places = {&terminal};
    include(places, kept);
    for (Options& role : roles) {
      include(places, role.legal);
      include(places, role.candidates);
      places.insert(places.end(), {&role.replied, &role.has_choice});
    }
    return places;
  }
  Places of_odds() {
    Places places;
    for (Options& role : roles) {
      for (Number& odds : role.odds) include(places, odds.bits);
    }
    return places;
  }
  Places after_moves() {
    Places places = {&fault};
    include(places, next);
    return places;
  }
};

Signals values_of(const Places& places) {
  Signals values;
  values.reserve(places.size());
  for (const Signal* place : places) values.push_back(*place);
  return values;
}

void assign(const Places& places, const Signals& values) {
  for (std::size_t index = 0; index < places.size(); ++index) *places[index] = values[index];
}

void copy(Rewriter& rewriter, const Places& places) { assign(places, rewriter.copy(values_of(places))); }

class PlayoutBuilder {
 public:
  PlayoutBuilder(const GroundGame& game, const GameTraits& traits, const std::vector<Phase>& phases,
                 const std::optional<Steering>& steering, WorkMeter& meter)
      : game_(game),
        traits_(traits),
        phases_(phases),
        steered_(steering.has_value()),
        steering_(steering.value_or(Steering{})),
        meter_(meter),
        circuit_(game.circuit),
        fluents_(static_cast<Slot>(game.fluents.size())) {}

  PlayoutCircuits build() {
    layout_.slots = fluents_;
    layout_.active = take_slots(1);
    gather_step_logic();
    build_score();
    if (steered_) lay_out_steering();
    const Slot first_random = layout_.slots;
    for (std::size_t phase = 0; phase < phases_.size(); ++phase) build_step(phase, first_random);
    result_.layout = std::move(layout_);
    return std::move(result_);
  }

 private:
  [[nodiscard]] std::string name_of(Role role) const { return traits_.terms->text(traits_.roles[role]); }
  Slot take_slots(std::size_t count) {
    return std::exchange(layout_.slots, layout_.slots + static_cast<Slot>(count));
  }

  void gather_step_logic() {
    logic_.terminal = game_.terminal;
    logic_.fault = circuit_.any(game_.faults.signals);
    logic_.next = game_.next;
    logic_.roles = find_options(circuit_, game_, traits_, steering_, meter_);
    for (Role role = 0; role < game_.roles.size(); ++role) {
      if (!steered_ || traits_.chance != role) logic_.roles[role].has_choice = never;
      layout_.step_alarms.push_back(
          {take_slots(1), name_of(role) + " has no legal move, but the game is not over"});
    }
    layout_.step_alarms.push_back({take_slots(1), "a rule reports a fault"});
  }

  void lay_out_steering() {
    constexpr Slot coins = 10;
    layout_.coins = {take_slots(coins), coins};
    for (const Options& role : logic_.roles) {
      const std::size_t moves = role.legal.size();
      PlayoutLayout::SteeredRole slots{take_slots(1), take_slots(1), take_slots(moves)};
      slots.first_candidate = role.candidates == role.legal ? slots.first_legal : take_slots(moves);
      slots.first_odds_bit = take_slots(moves * steering_.odds_bits);
      layout_.steered.push_back(slots);
    }
  }

  void add_alarm(Signal signal, std::string message) {
    if (signal == never) return;
    layout_.score_alarms.push_back({take_slots(1), std::move(message)});
    result_.score.write(layout_.score_alarms.back().slot, signal);
  }

  NumberSlots add_number(const Signals& bits, std::int32_t lowest) {
    const Slot first = take_slots(bits.size());
    result_.score.write_from(first, bits);
    return {{first, static_cast<Slot>(bits.size())}, lowest};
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
    for (Role role = 0; role < game_.roles.size(); ++role) {
      const GoalBits goal = encode_goal(circuit_, game_.roles[role].goals, *traits_.terms);
      layout_.goals.push_back(add_number(goal.bits, 0));
      const std::string name = name_of(role);
      if (traits_.chance != role) add_alarm(goal.none, name + " has no goal in a terminal state");
      add_alarm(goal.several, name + " has more than one goal in a terminal state");
      add_alarm(goal.invalid, name + " has a goal that is not a whole number from 0 to 100");
      const PointBits score = encode_points(circuit_, game_.roles[role].scores);
      layout_.scores.push_back(add_number(score.bits, score.lowest));
    }

    Netlist& score = result_.score.netlist;
    logic_.kept = frontier_of(score.outputs);
    first_kept_ = layout_.slots;
    Rewriter from_kept(circuit_, score.circuit);
    for (const Signal kept : logic_.kept) from_kept.replace(kept.node(), score.circuit.input(take_slots(1)));
    score.outputs = from_kept.copy(score.outputs);
    score = optimise(score, {}, meter_);
    layout_.score_operations = result_.score.operations();
  }

  // Folds in what the phase knows. The signals of `logic` then refer to the result.
  Circuit specialise(StepLogic& logic, const Phase& phase) {
    for (Role role = 0; role < logic.roles.size(); ++role) {
      Options& options = logic.roles[role];
      for (Slot move = 0; move < options.legal.size(); ++move) {
        if (phase.known[game_.roles[role].first_move_slot + move].value_or(true)) continue;
        options.legal[move] = options.candidates[move] = never;
        options.odds[move] = {};
      }
    }
    Places places = logic.of_options();
    for (const Places& more : {logic.of_odds(), logic.after_moves()})
      places.insert(places.end(), more.begin(), more.end());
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
    const Phase& following = phases_[(phase + 1) % phases_.size()];
    StepLogic logic = logic_;
    for (Slot slot = 0; slot < fluents_; ++slot) {
      if (following.known[slot]) logic.next[slot] = never;
    }
    const Circuit specialised = specialise(logic, phases_[phase]);
    PlayoutLayout::Step& facts = layout_.steps.emplace_back();
    facts.random = {first_random, 0};
    for (const Options& role : logic.roles) {
      std::vector<Slot>& possible = facts.possible_moves.emplace_back();
      for (Slot move = 0; move < role.legal.size(); ++move) {
        if (role.legal[move] != never) possible.push_back(move);
      }
    }

    KernelCircuit& step = result_.steps.emplace_back();
    Circuit& circuit = step.netlist.circuit;
    Signals chosen;
    Rewriter rewriter(specialised, circuit, [&](Slot slot) {
      return slot < fluents_ ? circuit.input(slot) : chosen[slot - fluents_];
    });
    copy(rewriter, logic.of_odds());
    if (steered_) {
      facts.operations = build_options(specialised, logic);
      read_options(circuit, logic);
    } else {
      copy(rewriter, logic.of_options());
    }
    Signals troubles;
    for (Role role = 0; role < logic.roles.size(); ++role) {
      const Selection selection = draw(step, role, logic.roles[role]);
      chosen.insert(chosen.end(), selection.chosen.begin(), selection.chosen.end());
      troubles.push_back(selection.stuck);
    }
    copy(rewriter, logic.after_moves());
    troubles.push_back(logic.fault);

    write_flags(step, logic, troubles);
    for (Slot slot = 0; slot < fluents_; ++slot) {
      if (!following.known[slot]) step.write(slot, logic.next[slot]);
    }
    facts.operations += step.operations();
    layout_.slots = std::max(layout_.slots, facts.random.first + facts.random.count);
    meter_.spend(facts.operations);
  }

  Selection draw(KernelCircuit& step, Role role, const Options& options) {
    Circuit& circuit = step.netlist.circuit;
    PlayoutLayout::Step& facts = layout_.steps.back();
    std::vector<Number> weights(options.odds.size());
    for (const Slot move : facts.possible_moves[role])
      weights[move] = masked(circuit, options.candidates[move], options.odds[move]);
    Selection selection =
        select(circuit, weights, [&] { return circuit.input(facts.random.first + facts.random.count++); });
    if (!steered_) return selection;
    for (const Slot move : facts.possible_moves[role])
      step.write(layout_.steered[role].first_candidate + move, selection.chosen[move]);
    return selection;
  }

  // Returns its size.
  std::size_t build_options(const Circuit& specialised, StepLogic logic) {
    KernelCircuit& kernel = result_.options.emplace_back();
    Rewriter rewriter(specialised, kernel.netlist.circuit);
    copy(rewriter, logic.of_options());
    for (Role role = 0; role < logic.roles.size(); ++role) {
      const Options& options = logic.roles[role];
      const PlayoutLayout::SteeredRole& slots = layout_.steered[role];
      for (const Slot move : layout_.steps.back().possible_moves[role]) {
        if (slots.first_legal != slots.first_candidate)
          kernel.write(slots.first_legal + move, options.legal[move]);
        kernel.write(slots.first_candidate + move, options.candidates[move]);
      }
      kernel.write(slots.has_choice, options.has_choice);
      kernel.write(slots.replied, options.replied);
    }
    write_flags(kernel, logic, {});
    return kernel.operations();
  }

  // Takes the candidates from where the host leaves them. The end of the game has been dealt with.
  void read_options(Circuit& circuit, StepLogic& logic) const {
    logic.terminal = never;
    logic.kept.clear();
    for (Role role = 0; role < logic.roles.size(); ++role) {
      Options& options = logic.roles[role];
      const PlayoutLayout::SteeredRole& slots = layout_.steered[role];
      for (const Slot move : layout_.steps.back().possible_moves[role]) {
        options.candidates[move] = circuit.input(slots.first_candidate + move);
        Number& odds = options.odds[move];
        if (steering_.odds_bits > 0 && traits_.chance != role) {
          odds = {{}, (std::uint64_t{1} << steering_.odds_bits) - 1};
          for (Slot bit = 0; bit < steering_.odds_bits; ++bit)
            odds.bits.push_back(circuit.input(slots.first_odds_bit + move * steering_.odds_bits + bit));
        } else if (options.replied != never && odds.largest > 1) {
          odds = masked(circuit, !circuit.input(slots.replied), odds);
          odds.bits[0] = circuit.either(odds.bits[0], circuit.input(slots.replied));
        }
      }
    }
  }

  // `troubles` has a signal for each step alarm, or none.
  void write_flags(KernelCircuit& step, const StepLogic& logic, const Signals& troubles) const {
    Circuit& circuit = step.netlist.circuit;
    const Signal active = circuit.input(layout_.active);
    const Signal going = circuit.both(active, !logic.terminal);
    step.write(layout_.active, circuit.both(going, !circuit.any(troubles)));
    for (std::size_t index = 0; index < troubles.size(); ++index) {
      const Slot slot = layout_.step_alarms[index].slot;
      step.write(slot, circuit.either(circuit.input(slot), circuit.both(going, troubles[index])));
    }
    Slot slot = first_kept_;
    for (const Signal kept : logic.kept) {
      step.write(slot, circuit.choose(active, kept, circuit.input(slot)));
      ++slot;
    }
  }

  const GroundGame& game_;
  const GameTraits& traits_;
  const std::vector<Phase>& phases_;
  bool steered_;
  Steering steering_;
  WorkMeter& meter_;
  Circuit circuit_;  // the game's, and a little more
  Slot fluents_;
  StepLogic logic_;
  Slot first_kept_ = 0;
  PlayoutLayout layout_;
  PlayoutCircuits result_;
};

}  // namespace

PlayoutCircuits build_playout_circuits(const GroundGame& game, const GameTraits& traits,
                                       const std::vector<Phase>& phases,
                                       const std::optional<Steering>& steering, WorkMeter& meter) {
  return PlayoutBuilder(game, traits, phases, steering, meter).build();
}

}  // namespace ludex::circuit
