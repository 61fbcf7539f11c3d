#include "interpreter/circuit/passes/phases.h"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <bit>
#include <tuple>

namespace ludex::circuit {
namespace {

// Three-valued simulation of every period at once: each bit stands for one phase of one period.
using PhaseBits = std::uint64_t;

struct Possible {
  PhaseBits as_true = 0;
  PhaseBits as_false = 0;

  [[nodiscard]] PhaseBits uncertain() const { return as_true & as_false; }
  friend bool operator==(const Possible&, const Possible&) = default;
};

constexpr std::size_t first_bit_of(std::size_t period) { return period * (period - 1) / 2; }
constexpr PhaseBits every_phase = (PhaseBits{1} << first_bit_of(longest_period + 1)) - 1;

constexpr PhaseBits first_phases() {
  PhaseBits bits = 0;
  for (std::size_t period = 1; period <= longest_period; ++period)
    bits |= PhaseBits{1} << first_bit_of(period);
  return bits;
}

PhaseBits following(PhaseBits phases) {
  PhaseBits next = (phases << 1U) & every_phase & ~first_phases();
  for (std::size_t period = 1; period <= longest_period; ++period) {
    next |= (phases >> (first_bit_of(period + 1) - 1) & 1U) << first_bit_of(period);
  }
  return next;
}

class PhaseSearch {
 public:
  PhaseSearch(const GroundGame& game, const Netlist& step, const GameTraits& traits)
      : game_(game),
        step_(step),
        circuit_(step_.circuit),
        legal_(circuit_, std::span(step_.outputs).subspan(game.fluents.size())),
        next_(circuit_, std::span(step_.outputs).first(game.fluents.size())),
        inputs_(game.input_slots),
        values_(circuit_.size()),
        excluding_(circuit_.size()) {
    for (const Node node : next_.nodes) excluding_[node] = role_whose_moves_are_excluded(node);
    const std::vector<Term> start = traits.initial_state.facts();
    for (Slot slot = 0; slot < game.fluents.size(); ++slot) {
      const bool holds = std::ranges::binary_search(start, game.fluents[slot]);
      (holds ? inputs_[slot].as_true : inputs_[slot].as_false) = first_phases();
      if (std::ranges::binary_search(traits.setup_facts, game.fluents[slot]))
        inputs_[slot].as_true = first_phases();
    }
  }

  void settle(WorkMeter& meter) {
    // A step counter takes a round for each of its values. Past this much work, what has not settled is given
    // up.
    constexpr std::size_t patience = 40'000'000;
    const std::size_t round_work = legal_.operations + next_.operations + game_.input_slots + 1;
    const std::size_t rounds = std::max(patience / round_work, 2 * longest_period);
    for (std::size_t round = 1; step(); ++round) {
      meter.spend(1 + round_work / 8);
      if (round != rounds) continue;
      for (Slot slot = 0; slot < game_.fluents.size(); ++slot) {
        if (inputs_[slot].as_true == 0) inputs_[slot] = {every_phase, every_phase};
      }
    }
  }

  [[nodiscard]] std::size_t best_period() const {
    // A longer period means more code, and a longer wait before a lane can start a new game.
    constexpr double penalty_per_phase = 1.06;
    constexpr double gates_per_move = 10;
    std::array<double, 64> cost{};
    const auto charge = [&](PhaseBits phases, double gates) {
      for (; phases != 0; phases &= phases - 1)
        cost[static_cast<std::size_t>(std::countr_zero(phases))] += gates;
    };
    for (Node node = 0; node < circuit_.size(); ++node) {
      if (legal_.uses[node] + next_.uses[node] > 0) charge(values_[node].uncertain(), 1);
    }
    for (Slot slot = static_cast<Slot>(game_.fluents.size()); slot < game_.input_slots; ++slot) {
      charge(inputs_[slot].uncertain(), gates_per_move);
    }
    std::size_t best = 1;
    double least = cost[0];
    double penalty = 1;
    for (std::size_t period = 2; period <= longest_period; ++period) {
      penalty *= penalty_per_phase;
      double mean = 0;
      for (std::size_t phase = 0; phase < period; ++phase) mean += cost[first_bit_of(period) + phase];
      mean *= penalty / static_cast<double>(period);
      if (mean < least) std::tie(best, least) = std::tie(period, mean);
    }
    return best;
  }

  [[nodiscard]] Phase phase(std::size_t period, std::size_t index) const {
    const PhaseBits bit = PhaseBits{1} << (first_bit_of(period) + index);
    Phase phase;
    for (const Possible& input : inputs_) {
      phase.known.push_back((input.uncertain() & bit) != 0 ? std::nullopt
                                                           : std::optional((input.as_true & bit) != 0));
    }
    return phase;
  }

 private:
  [[nodiscard]] Possible value_of(Signal signal) const {
    const Possible& value = values_[signal.node()];
    return signal.inverted() ? Possible{value.as_false, value.as_true} : value;
  }

  // If the node says that a role makes none of a fair share of its moves.
  [[nodiscard]] const GroundRole* role_whose_moves_are_excluded(Node node) const {
    constexpr std::size_t smallest_share = 32;
    const std::span<const Signal> fanins = circuit_.fanins(node);
    for (const GroundRole& role : game_.roles) {
      const auto excludes_a_move = [&](Signal fanin) {
        return fanin.inverted() && circuit_.gate(fanin.node()) == Gate::input &&
               circuit_.slot(fanin.node()) - role.first_move_slot < role.legal.terms.size();
      };
      const bool fair_share = fanins.size() > 1 && fanins.size() * smallest_share >= role.legal.terms.size();
      if (fair_share && std::ranges::all_of(fanins, excludes_a_move)) return &role;
    }
    return nullptr;
  }

  // `excluded` is in the order of the slots.
  [[nodiscard]] PhaseBits other_move_possible(const GroundRole& role,
                                              std::span<const Signal> excluded) const {
    PhaseBits possible = 0;
    for (Slot slot = role.first_move_slot; slot < role.first_move_slot + role.legal.terms.size(); ++slot) {
      if (!excluded.empty() && circuit_.slot(excluded.front().node()) == slot) {
        excluded = excluded.subspan(1);
      } else {
        possible |= inputs_[slot].as_true;
      }
    }
    return possible;
  }

  [[nodiscard]] Possible evaluate(Node node) const {
    const std::span<const Signal> fanins = circuit_.fanins(node);
    switch (circuit_.gate(node)) {
      case Gate::constant: return {0, reached_};
      case Gate::input: return inputs_[circuit_.slot(node)];
      case Gate::conjunction: {
        Possible result{reached_, 0};
        for (const Signal fanin : fanins) {
          result = {result.as_true & value_of(fanin).as_true, result.as_false | value_of(fanin).as_false};
        }
        if (excluding_[node] != nullptr) result.as_true &= other_move_possible(*excluding_[node], fanins);
        return result;
      }
      default: return {reached_, reached_};
    }
  }

  void choose_moves(const GroundRole& role) {
    const auto legal_moves = std::span(step_.outputs).subspan(role.first_move_slot, role.legal.terms.size());
    PhaseBits one_possible = 0;
    PhaseBits two_possible = 0;
    for (const Signal legal : legal_moves) {
      two_possible |= one_possible & value_of(legal).as_true;
      one_possible |= value_of(legal).as_true;
    }
    Slot slot = role.first_move_slot;
    for (const Signal legal : legal_moves) {
      const PhaseBits possible = value_of(legal).as_true;
      inputs_[slot++] = {possible, reached_ & (~possible | two_possible)};
    }
  }

  // Says whether anything more turned out to be possible.
  bool step() {
    for (const Node node : legal_.nodes) values_[node] = evaluate(node);
    for (const GroundRole& role : game_.roles) choose_moves(role);
    for (const Node node : next_.nodes) values_[node] = evaluate(node);

    bool changed = reached_ != every_phase;
    reached_ |= following(reached_);
    for (Slot slot = 0; slot < game_.fluents.size(); ++slot) {
      const Possible next = value_of(step_.outputs[slot]);
      const Possible before = inputs_[slot];
      inputs_[slot] = {before.as_true | following(next.as_true), before.as_false | following(next.as_false)};
      changed |= inputs_[slot] != before;
    }
    return changed;
  }

  const GroundGame& game_;
  const Netlist& step_;
  const Circuit& circuit_;
  Cone legal_;
  Cone next_;
  std::vector<Possible> inputs_;
  std::vector<Possible> values_;
  std::vector<const GroundRole*> excluding_;  // for each node
  PhaseBits reached_ = first_phases();
};

void find_unchanged(Phase& phase, const Netlist& step, std::size_t fluents) {
  Circuit circuit;
  const Rewriter::InputMap inputs = phase.inputs_in(circuit);
  const Signals next = Rewriter(step.circuit, circuit, inputs).copy(std::span(step.outputs).first(fluents));
  for (Slot slot = 0; slot < fluents; ++slot) phase.unchanged.push_back(next[slot] == inputs(slot));
}

std::string listing_of(const std::vector<Phase>& phases, const GroundGame& game, const TermStore& terms) {
  std::string text;
  for (Slot slot = 0; slot < game.fluents.size(); ++slot) {
    std::string values;
    for (const Phase& phase : phases) values += !phase.known[slot] ? '?' : *phase.known[slot] ? '1' : '0';
    text += fmt::format("s{} {} {}\n", slot, values, terms.text(game.fluents[slot]));
  }
  return text;
}

}  // namespace

Rewriter::InputMap Phase::inputs_in(Circuit& circuit) const {
  return [this, &circuit](Slot slot) {
    return slot < known.size() && known[slot] ? never.inverted_if(*known[slot]) : circuit.input(slot);
  };
}

// Simplifying turns "some move is made" into a gate that three-valued simulation can see through.
Netlist logic_of_a_step(const GroundGame& game, const Optimiser& optimiser) {
  Signals outputs = game.next;
  for (const GroundRole& role : game.roles)
    std::ranges::copy(role.legal.signals, std::back_inserter(outputs));
  Netlist netlist;
  netlist.outputs = Rewriter(game.circuit, netlist.circuit).copy(outputs);
  optimiser.report("ground", netlist);
  optimiser.simplify(netlist, game.move_slots());
  return netlist;
}

std::vector<Phase> find_phases(const GroundGame& game, const Netlist& step, const GameTraits& traits,
                               const Optimiser& optimiser) {
  if (!optimiser.passes.has(Pass::phases))
    return {{std::vector<std::optional<bool>>(game.input_slots), std::vector<bool>(game.fluents.size())}};
  PhaseSearch search(game, step, traits);
  search.settle(optimiser.meter);
  const std::size_t period = search.best_period();
  std::vector<Phase> phases;
  for (std::size_t index = 0; index < period; ++index)
    find_unchanged(phases.emplace_back(search.phase(period, index)), step, game.fluents.size());
  optimiser.report(Pass::phases, period, "phases", [&] { return listing_of(phases, game, *traits.terms); });
  return phases;
}

}  // namespace ludex::circuit
