#include "interpreter/circuit/passes/suspects.h"

#include <algorithm>
#include <bit>
#include <map>
#include <utility>

namespace ludex::circuit {
namespace {

// A bit for each of 64 games.
using Games = std::uint64_t;
using Sets = std::vector<std::vector<Slot>>;

class Simulation {
 public:
  Simulation(const GroundGame& game, const Netlist& step, const State& start)
      : game_(game),
        step_(step),
        legal_(step.circuit, std::span(step.outputs).subspan(game.fluents.size())),
        next_(step.circuit, std::span(step.outputs).first(game.fluents.size())),
        inputs_(game.input_slots),
        values_(step.circuit.size()) {
    const std::vector<Term> facts = start.facts();
    for (Slot slot = 0; slot < game.fluents.size(); ++slot)
      inputs_[slot] = std::ranges::binary_search(facts, game.fluents[slot]) ? playing_ : 0;
  }

  [[nodiscard]] std::vector<Games> state() const {
    return {inputs_.begin(), inputs_.begin() + static_cast<std::ptrdiff_t>(game_.fluents.size())};
  }

  // Play goes on past the end of a game, as the proofs do, until a role has no move.
  void advance() {
    evaluate(legal_);
    for (const GroundRole& role : game_.roles) choose_moves(role);
    evaluate(next_);
    for (Slot slot = 0; slot < game_.fluents.size(); ++slot)
      inputs_[slot] = value_of(step_.outputs[slot]) & playing_;
  }

 private:
  [[nodiscard]] Games value_of(Signal signal) const {
    return signal.inverted() ? ~values_[signal.node()] : values_[signal.node()];
  }

  // Says whether it changed.
  bool update(Node node) {
    const Circuit& circuit = step_.circuit;
    const bool conjunction = circuit.gate(node) == Gate::conjunction;
    Games value = circuit.gate(node) == Gate::input ? inputs_[circuit.slot(node)]
                  : conjunction                     ? ~Games{0}
                                                    : 0;
    for (const Signal fanin : circuit.fanins(node))
      value = conjunction ? value & value_of(fanin) : value ^ value_of(fanin);
    return std::exchange(values_[node], value) != value;
  }

  void settle(const std::vector<Node>& loop) {
    const auto is_recall = [&](Node node) { return step_.circuit.gate(node) == Gate::recall; };
    for (const Node node : loop) values_[node] = 0;
    for (bool changed = true; changed;) {
      changed = false;
      for (const Node node : loop) {
        if (!is_recall(node)) update(node);
      }
      for (const Node node : loop) changed |= is_recall(node) && update(node);
    }
  }

  void evaluate(const Cone& cone) {
    for (const Node node : cone.nodes) {
      if (cone.loop_of[node] == Cone::no_loop) {
        update(node);
      } else if (node == cone.loops[cone.loop_of[node]].front()) {
        settle(cone.loops[cone.loop_of[node]]);
      }
    }
  }

  void choose_moves(const GroundRole& role) {
    std::array<std::vector<Slot>, 64> legal;
    for (Slot slot = role.first_move_slot; slot < role.first_move_slot + role.legal.terms.size(); ++slot) {
      inputs_[slot] = 0;
      for (Games rest = value_of(step_.outputs[slot]) & playing_; rest != 0; rest &= rest - 1)
        legal[static_cast<std::size_t>(std::countr_zero(rest))].push_back(slot);
    }
    for (std::size_t game = 0; game < legal.size(); ++game) {
      if (legal[game].empty()) {
        playing_ &= ~(Games{1} << game);
      } else {
        inputs_[legal[game][random_.below(legal[game].size())]] |= Games{1} << game;
      }
    }
  }

  const GroundGame& game_;
  const Netlist& step_;
  Cone legal_;
  Cone next_;
  Games playing_ = ~Games{0};
  std::vector<Games> inputs_;
  std::vector<Games> values_;
  Random random_{1};
};

bool never_two(const std::vector<Slot>& set, const std::vector<std::vector<Games>>& states) {
  return std::ranges::none_of(states, [&](const std::vector<Games>& state) {
    Games one = 0;
    return std::ranges::any_of(
        set, [&](Slot slot) { return (std::exchange(one, one | state[slot]) & state[slot]) != 0; });
  });
}

// By the arguments whose bit is set in `key`.
Sets split(const std::vector<Slot>& fluents, unsigned key, const GroundGame& game, const TermStore& terms) {
  std::map<std::vector<Term>, std::vector<Slot>> by_key;
  for (const Slot slot : fluents) {
    std::vector<Term> kept;
    unsigned rest = key;
    for (const Term argument : terms.arguments(game.fluents[slot])) {
      if (std::exchange(rest, rest / 2) % 2 != 0) kept.push_back(argument);
    }
    by_key[kept].push_back(slot);
  }
  Sets sets;
  for (auto& [kept, set] : by_key) sets.push_back(std::move(set));
  return sets;
}

}  // namespace

Sets suspect_exclusive_sets(const GroundGame& game, const Netlist& step, const GameTraits& traits,
                            WorkMeter& meter) {
  constexpr std::size_t steps = 40;
  constexpr std::size_t most_arguments = 5;
  const TermStore& terms = *traits.terms;
  Simulation simulation(game, step, traits.initial_state);
  std::vector<std::vector<Games>> states = {simulation.state()};
  while (states.size() < steps) {
    meter.spend(step.circuit.wires() / 8);
    simulation.advance();
    states.push_back(simulation.state());
  }

  std::map<std::pair<Term, std::size_t>, std::vector<Slot>> by_functor;
  for (Slot slot = 0; slot < game.fluents.size(); ++slot) {
    const Term fluent = game.fluents[slot];
    // Nothing is known of the state that set-ups start from.
    if (!std::ranges::binary_search(traits.setup_facts, fluent))
      by_functor[{terms.functor(fluent), terms.arguments(fluent).size()}].push_back(slot);
  }
  Sets found;
  for (const auto& [functor, fluents] : by_functor) {
    Sets fewest;
    for (unsigned key = 0; key + 1 < 1U << std::min(functor.second, most_arguments); ++key) {
      meter.spend(2 * fluents.size());
      Sets sets = split(fluents, key, game, terms);
      const auto holds = [&](const std::vector<Slot>& set) { return never_two(set, states); };
      if ((fewest.empty() || sets.size() < fewest.size()) && std::ranges::all_of(sets, holds))
        fewest = std::move(sets);
    }
    std::ranges::copy_if(fewest, std::back_inserter(found),
                         [](const std::vector<Slot>& set) { return set.size() > 1; });
  }
  // The maps follow the values of terms, which differ between runs.
  std::ranges::sort(found);
  return found;
}

}  // namespace ludex::circuit
