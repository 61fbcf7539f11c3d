#include "interpreter/circuit/steps/playout_circuits.h"

#include <fmt/format.h>

#include <algorithm>
#include <map>
#include <utility>

#include "interpreter/circuit/outcome_bits.h"
#include "interpreter/circuit/steps/step_circuit.h"

namespace ludex::circuit {
namespace {

class PlayoutBuilder {
 public:
  PlayoutBuilder(const GroundGame& game, const GameTraits& traits, const std::vector<Phase>& phases,
                 const std::optional<RolloutPolicy>& policy, const Optimiser& optimiser)
      : game_(game),
        traits_(traits),
        phases_(phases),
        policy_(policy),
        optimiser_(optimiser),
        circuit_(game.circuit) {}

  PlayoutCircuits build(const PlayoutLayout* plain, Exclusions* exclusions) {
    // The moves' slots stay empty, so that a step's logic can read both moves and planes.
    layout_.slots = game_.input_slots;
    layout_.active = take_slots(1);
    layout_.turned_cold = take_slots(1);
    layout_.any_alarm = take_slots(1);
    gather_step_logic();
    build_score();
    if (optimiser_.passes.has(Pass::carry)) carry_values();
    if (policy_) lay_out_policy();

    const StepSource source{game_,    traits_, phases_, circuit_, logic_,
                            carried_, layout_, policy_, plain,    exclusions};
    Slot most_random = 0;
    for (std::size_t phase = 0; phase < phases_.size(); ++phase) {
      const std::string name = fmt::format("{}step {}", policy_ ? "steered " : "", phase);
      StepCircuit built = build_step_circuit(source, phase, optimiser_.of_part(name));
      most_random = std::max(most_random, built.facts.random.count);
      layout_.steps.push_back(std::move(built.facts));
      if (policy_ && policy_->pauses) result_.options.push_back(std::move(built.options));
      result_.steps.push_back(std::move(built.step));
    }
    take_slots(most_random);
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
    logic_.roles = find_options(circuit_, game_, traits_, policy_.value_or(RolloutPolicy{}), optimiser_);
    for (Role role = 0; role < game_.roles.size(); ++role) {
      layout_.step_alarms.push_back(
          {take_slots(1), name_of(role) + " has no legal move, but the game is not over"});
    }
    layout_.step_alarms.push_back({take_slots(1), "a rule reports a fault"});
  }

  void carry_values() {
    optimiser_.meter.spend(phases_.size() > 1 ? circuit_.wires() / 2 : 0);
    logic_.places().run(circuit_,
                        [&](Netlist& netlist) { carried_ = find_carried_values(netlist, phases_); });
    for (const CarriedValue& value : carried_) logic_.carried.emplace_back(value.node, false);
    layout_.carried = {take_slots(carried_.size()), static_cast<Slot>(carried_.size())};
    KernelCircuit& enter = result_.enter;
    enter.name = "enter";
    enter.write_from(layout_.carried.first, logic_.carried);
    enter.netlist = optimiser_.of_part(enter.name).extract(circuit_, enter.netlist.outputs);
  }

  void lay_out_policy() {
    constexpr Slot coins = 10;
    layout_.coins = {take_slots(coins), coins};
    for (const Options& role : logic_.roles) {
      const std::size_t moves = role.legal.size();
      PlayoutLayout::PolicyRole slots{take_slots(1), take_slots(1), take_slots(moves)};
      slots.first_candidate = role.candidates == role.legal ? slots.first_legal : take_slots(moves);
      slots.first_played = take_slots(policy_->notes_moves ? moves : 0);
      slots.first_odds_bit = take_slots(moves * policy_->odds_bits);
      layout_.steered.push_back(slots);
    }
  }

  void add_alarm(Signal signal, std::string message) {
    if (signal == never) return;
    layout_.score_alarms.push_back({take_slots(1), std::move(message)});
    result_.score.write(layout_.score_alarms.back().slot, signal);
    any_alarm_ = circuit_.either(any_alarm_, signal);
  }

  NumberSlots add_number(const Signals& bits, std::int32_t lowest) {
    const Slot first = take_slots(bits.size());
    result_.score.write_from(first, bits);
    return {{first, static_cast<Slot>(bits.size())}, lowest};
  }

  void add_goal(const Signals& bits) {
    layout_.goals.push_back(add_number(bits, 0));
    std::map<Signal, std::pair<Slot, std::uint64_t>> parts;
    for (Slot bit = 0; bit < bits.size(); ++bit) {
      if (bits[bit] == never) continue;
      auto& [slot, worth] = parts[bits[bit]];
      slot = layout_.goals.back().bits.first + bit;
      worth += 1U << bit;
    }
    layout_.goal_parts.emplace_back();
    for (const auto& [signal, part] : parts) layout_.goal_parts.back().push_back(part);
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
      add_goal(goal.bits);
      const std::string name = name_of(role);
      if (traits_.chance != role) add_alarm(goal.none, name + " has no goal in a terminal state");
      add_alarm(goal.several, name + " has more than one goal in a terminal state");
      add_alarm(goal.invalid, name + " has a goal that is not a whole number from 0 to 100");
      const PointBits& score = game_.roles[role].scores;
      layout_.scores.push_back(add_number(score.bits, score.lowest));
    }

    result_.score.write(layout_.any_alarm, any_alarm_);
    Netlist& score = result_.score.netlist;
    logic_.kept = frontier_of(score.outputs);
    layout_.first_kept = layout_.slots;
    Circuit from_slots;
    Rewriter from_kept(circuit_, from_slots);
    for (const Signal kept : logic_.kept) from_kept.replace(kept.node(), from_slots.input(take_slots(1)));
    result_.score.name = "score";
    Signals outputs = from_kept.copy(score.outputs);
    for (const Alarm& alarm : layout_.step_alarms)
      outputs.back() = from_slots.either(outputs.back(), from_slots.input(alarm.slot));
    score = optimiser_.of_part(result_.score.name).extract(from_slots, outputs);
    layout_.score_operations = result_.score.operations();
  }

  const GroundGame& game_;
  const GameTraits& traits_;
  const std::vector<Phase>& phases_;
  std::optional<RolloutPolicy> policy_;
  const Optimiser& optimiser_;
  Circuit circuit_;  // the game's, and a little more
  StepLogic logic_;
  Signal any_alarm_;  // of scoring
  std::vector<CarriedValue> carried_;
  PlayoutLayout layout_;
  PlayoutCircuits result_;
};

std::string listing_of(const std::vector<std::vector<Slot>>& sets, const GroundGame& game,
                       const TermStore& terms) {
  std::string text;
  for (const std::vector<Slot>& set : sets) {
    text += "at most one of";
    for (const Slot fluent : set) text += ' ' + terms.text(game.fluents[fluent]);
    text += '\n';
  }
  return text;
}

}  // namespace

PlayoutCircuits build_plain_playouts(const GroundGame& game, const GameTraits& traits,
                                     const std::vector<Phase>& phases, const Netlist& step,
                                     const Optimiser& optimiser) {
  PlayoutBuilder builder(game, traits, phases, std::nullopt, optimiser);
  if (!optimiser.passes.has(Pass::exclusion)) return builder.build(nullptr, nullptr);
  Exclusions exclusions(game, step, traits, optimiser.meter.deadline());
  PlayoutCircuits circuits = builder.build(nullptr, &exclusions);
  const std::vector<std::vector<Slot>> sets = exclusions.proved_sets();
  optimiser.report(Pass::exclusion, sets.size(), "sets",
                   [&] { return listing_of(sets, game, *traits.terms); });
  return circuits;
}

PlayoutCircuits build_policy_playouts(const GroundGame& game, const GameTraits& traits,
                                      const std::vector<Phase>& phases, const RolloutPolicy& policy,
                                      const PlayoutLayout& plain, const Optimiser& optimiser) {
  return PlayoutBuilder(game, traits, phases, policy, optimiser).build(&plain, nullptr);
}

}  // namespace ludex::circuit
