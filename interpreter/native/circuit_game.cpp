#include "interpreter/native/circuit_game.h"

#include "interpreter/faults.h"
#include "interpreter/native/lane_playouts.h"

namespace ludex::native {
namespace {

using circuit::TermSlots;

Lanes first_lanes(std::size_t count) {
  Lanes lanes;
  for (std::size_t word = 0; word < lane_words; ++word)
    lanes.words[word] = Lanes::range_in_word(0, count, word);
  return lanes;
}

// Calls `handle` on parts of the inputs and outputs that fit the lanes.
template <class Input, class Output, class Handle>
void in_batches(std::span<Input> inputs, std::vector<Output>& outputs, const Handle& handle) {
  outputs.resize(inputs.size());
  for (std::size_t first = 0; first < inputs.size(); first += lane_count) {
    const std::size_t count = std::min(lane_count, inputs.size() - first);
    handle(inputs.subspan(first, count), std::span(outputs).subspan(first, count));
  }
}

class CircuitMachine final : public StateMachine {
 public:
  CircuitMachine(const Game& game, const CompiledRules& rules, const Game& twin)
      : StateMachine(game),
        twin_(twin),
        rules_(rules),
        layout_(rules.query),
        workspace_(rules),
        playouts_(rules, workspace_) {}

  void set_deadline(const Deadline& deadline) override { deadline_ = deadline; }

  void inspect_all(States states, std::vector<Position>& positions) override {
    in_batches(states, positions, [&](States some, std::span<Position> out) { inspect_batch(some, out); });
  }

  void advance_all(std::span<const Transition> transitions, Percepts percepts,
                   std::vector<Successor>& successors) override {
    in_batches(transitions, successors, [&](std::span<const Transition> some, std::span<Successor> out) {
      advance_batch(some, percepts, out);
    });
  }

  void estimate_all(States states, std::vector<std::int32_t>& values) override {
    if (!relational_) relational_ = twin_.make_machine();
    relational_->set_deadline(deadline_);
    relational_->estimate_all(states, values);
  }

  PlayoutResults play_out(States starts, const PlayoutPlan& plan, Random& random) override {
    if (!plan.is_plain()) return StateMachine::play_out(starts, plan, random);
    try {
      return playouts_.play(starts, plan.playouts_per_start, random, deadline_);
    } catch (const RuleFault& fault) {
      // The lanes know only the kind of fault. Played step by step, it shows its line and its state.
      constexpr std::size_t playouts_to_try = 4 * lane_count;
      PlayoutPlan closer_look;
      closer_look.playouts_per_start = playouts_to_try / starts.size() + 1;
      if (fault.topic != RuleFault::Topic::ending) StateMachine::play_out(starts, closer_look, random);
      throw;
    }
  }

 private:
  void load(const State& state, std::size_t lane) {
    for (const Term fact : state.facts()) workspace_.planes.set(rules_.fluent_slots[fact], lane);
  }

  // Calls visit(lane, index) for each term that holds in one of the lanes, in the order of the terms.
  template <class Visit>
  void read(const TermSlots& slots, const Lanes& lanes, const Visit& visit) const {
    for (std::size_t word = 0; word < lane_words; ++word) {
      if (lanes.words[word] == 0) continue;
      for (Slot index = 0; index < slots.terms.size(); ++index) {
        std::uint64_t bits = workspace_.planes.word(slots.first + index, word) & lanes.words[word];
        for (; bits != 0; bits &= bits - 1)
          visit(word * 64 + static_cast<std::size_t>(std::countr_zero(bits)), index);
      }
    }
  }

  // Leaves each lane's terms in found_.
  void gather(const TermSlots& slots, const Lanes& lanes, std::size_t count) {
    for (std::size_t lane = 0; lane < count; ++lane) found_[lane].clear();
    read(slots, lanes, [&](std::size_t lane, Slot index) { found_[lane].push_back(slots.terms[index]); });
  }

  void inspect_batch(States states, std::span<Position> positions) {
    deadline_.check();
    const Lanes used = first_lanes(states.size());
    workspace_.planes.clear(static_cast<Slot>(layout_.fluents.terms.size()), states.size());
    for (std::size_t lane = 0; lane < states.size(); ++lane) load(*states[lane], lane);
    workspace_.run(*rules_.choices, used);
    const Lanes over = used & workspace_.planes.get(layout_.terminal);
    workspace_.run(*rules_.goals, over);

    for (std::size_t lane = 0; lane < states.size(); ++lane) {
      Position& position = positions[lane];
      position.terminal = workspace_.planes.test(layout_.terminal, lane);
      position.goals.resize(position.terminal ? game().role_count() : 0);
      position.scores.resize(position.terminal && game().traits().keeps_score ? game().role_count() : 0);
      position.choices.resize(position.terminal ? 0 : game().role_count());
      for (Choices& choices : position.choices) {
        choices.moves.clear();
        choices.weights.clear();
      }
    }
    for (Role role = 0; role < game().role_count(); ++role) {
      read_choices(role, used & ~over, positions);
      gather(layout_.roles[role].goals, over, states.size());
      for (std::size_t lane = 0; lane < states.size(); ++lane) {
        if (positions[lane].terminal) {
          positions[lane].goals[role] = faults::settle_goal(game(), *states[lane], role, found_[lane]);
        } else {
          faults::check_choices(game(), *states[lane], role, positions[lane].choices[role]);
        }
      }
      if (game().traits().keeps_score) read_scores(role, over, positions);
    }
  }

  void read_scores(Role role, const Lanes& lanes, std::span<Position> positions) {
    gather(layout_.roles[role].scores, lanes, positions.size());
    for (std::size_t lane = 0; lane < positions.size(); ++lane) {
      if (positions[lane].terminal) positions[lane].scores[role] = faults::settle_score(found_[lane]);
    }
  }

  void read_choices(Role role, const Lanes& lanes, std::span<Position> positions) const {
    const circuit::QueryLayout::OfRole& slots = layout_.roles[role];
    read(slots.legal, lanes, [&](std::size_t lane, Slot index) {
      Choices& choices = positions[lane].choices[role];
      choices.moves.push_back(slots.legal.terms[index]);
      if (slots.weights.empty() || choices.moves.back() == no_move) return;
      std::uint32_t& weight = choices.weights.emplace_back();
      for (Slot bit = 0; bit < slots.weights[index].count; ++bit) {
        if (workspace_.planes.test(slots.weights[index].first + bit, lane)) weight += 1U << bit;
      }
    });
  }

  void advance_batch(std::span<const Transition> transitions, Percepts percepts,
                     std::span<Successor> successors) {
    deadline_.check();
    const std::size_t count = transitions.size();
    const Lanes used = first_lanes(count);
    workspace_.planes.clear(layout_.input_slots, count);
    for (std::size_t lane = 0; lane < count; ++lane) {
      load(*transitions[lane].state, lane);
      for (Role role = 0; role < game().role_count(); ++role) {
        workspace_.planes.set(rules_.move_slots[role][transitions[lane].moves[role]], lane);
      }
      successors[lane].percepts.resize(percepts == Percepts::report ? game().role_count() : 0);
    }
    if (percepts == Percepts::report) {
      workspace_.run(*rules_.percepts, used);
      for (Role role = 0; role < game().role_count(); ++role) {
        gather(layout_.roles[role].percepts, used, count);
        for (std::size_t lane = 0; lane < count; ++lane) successors[lane].percepts[role] = found_[lane];
      }
    }
    workspace_.run(*rules_.advance, used);
    read(layout_.faults, used, [&](std::size_t /*lane*/, Slot index) {
      const std::span<const Term> fault = game().terms().arguments(layout_.faults.terms[index]);
      throw faults::broken_rule(game(), fault[0], fault[1]);
    });
    gather(layout_.fluents, used, count);
    for (std::size_t lane = 0; lane < count; ++lane) successors[lane].state = State(found_[lane]);
  }

  const Game& twin_;
  std::unique_ptr<StateMachine> relational_;
  const CompiledRules& rules_;
  const circuit::QueryLayout& layout_;
  Workspace workspace_;
  LanePlayouts playouts_;
  Deadline deadline_;
  std::array<std::vector<Term>, lane_count> found_;
};

class CircuitGame final : public Game {
 public:
  CircuitGame(const circuit::GroundGame& game, std::shared_ptr<const Game> twin, const Backend& backend,
              WorkMeter& meter)
      : Game(twin->traits()),
        twin_(std::move(twin)),
        instruction_set_(backend.name),
        rules_(game, traits(), backend, meter) {}

  [[nodiscard]] std::string_view engine() const override { return "circuit"; }
  [[nodiscard]] std::string_view instruction_set() const override { return instruction_set_; }
  [[nodiscard]] std::size_t lanes() const override { return lane_count; }
  [[nodiscard]] std::unique_ptr<StateMachine> make_machine() const override {
    return std::make_unique<CircuitMachine>(*this, rules_, *twin_);
  }

 private:
  std::shared_ptr<const Game> twin_;
  std::string instruction_set_;
  CompiledRules rules_;
};

}  // namespace

std::shared_ptr<const Game> make_circuit_game(const circuit::GroundGame& game,
                                              std::shared_ptr<const Game> twin, const Backend& backend,
                                              WorkMeter& meter) {
  return std::make_shared<CircuitGame>(game, std::move(twin), backend, meter);
}

}  // namespace ludex::native
