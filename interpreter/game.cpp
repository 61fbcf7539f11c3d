#include "interpreter/game.h"

#include <array>

#include "interpreter/faults.h"

namespace ludex {
namespace {

// Plays a batch of games side by side, through the machine's inspect_all and advance_all.
class StepwisePlayouts {
 public:
  StepwisePlayouts(StateMachine& machine, States starts, const PlayoutPlan& plan, Random& random)
      : machine_(machine),
        starts_(starts),
        plan_(plan),
        random_(random),
        results_(starts.size(), machine.game().role_count()) {}

  PlayoutResults run() {
    const std::uint64_t total = starts_.size() * plan_.playouts_per_start;
    for (std::uint64_t begun = 0; begun < total || !running_.empty();) {
      for (; begun < total && running_.size() < machine_.game().lanes(); ++begun) {
        const std::size_t start = begun % starts_.size();
        running_.push_back({{start, {}, *starts_[start], {}}, 0, {}});
      }
      step();
    }
    return std::move(results_);
  }

 private:
  struct Playout {
    PlayoutRecord record;
    std::size_t depth;
    JointMove move;
  };

  void step() {
    states_.clear();
    for (const Playout& playout : running_) states_.push_back(&playout.record.last);
    machine_.inspect_all(states_, positions_);

    std::size_t kept = 0;
    for (std::size_t index = 0; index < running_.size(); ++index) {
      if (positions_[index].terminal || running_[index].depth == plan_.depth_limit) {
        finish(running_[index].record, positions_[index]);
      } else {
        choose(running_[index], positions_[index]);
        std::swap(running_[kept++], running_[index]);
      }
    }
    running_.resize(kept);

    transitions_.clear();
    for (const Playout& playout : running_) transitions_.push_back({&playout.record.last, playout.move});
    machine_.advance_all(transitions_, Percepts::skip, successors_);
    for (std::size_t index = 0; index < kept; ++index) {
      running_[index].record.last = std::move(successors_[index].state);
    }
    results_.steps += kept;
  }

  void finish(PlayoutRecord& record, const Position& position) {
    if (position.terminal) {
      results_.add_finished(record.start, 1);
      for (Role role = 0; role < position.goals.size(); ++role) {
        results_.add_goals(record.start, role, static_cast<std::uint64_t>(std::max(position.goals[role], 0)));
      }
    }
    if (!plan_.record) return;
    record.goals = position.goals;
    results_.records.push_back(std::move(record));
  }

  void choose(Playout& playout, const Position& position) {
    if (playout.depth == limits::match_steps) throw faults::endless();
    playout.move.clear();
    for (Role role = 0; role < position.choices.size(); ++role) {
      const Choices& choices = position.choices[role];
      const std::optional<Move> forced = forced_move(playout, role, choices);
      playout.move.push_back(forced ? *forced : choices.moves[draw(role, choices)]);
    }
    if (plan_.record) playout.record.moves.push_back(playout.move);
    ++playout.depth;
  }

  [[nodiscard]] std::optional<Move> forced_move(const Playout& playout, Role role,
                                                const Choices& choices) const {
    if (plan_.forced.empty() || playout.depth >= plan_.forced[playout.record.start].size())
      return std::nullopt;
    const Move move = plan_.forced[playout.record.start][playout.depth][role];
    return std::ranges::count(choices.moves, move) > 0 ? std::optional(move) : std::nullopt;
  }

  std::size_t draw(Role role, const Choices& choices) {
    if (plan_.style.weights.empty() || machine_.game().is_chance(role)) return choices.draw(random_);
    weights_.clear();
    for (const Move move : choices.moves) {
      const auto listed = plan_.style.weights[role].find(move);
      weights_.push_back(listed == plan_.style.weights[role].end() ? 1 : listed->second);
    }
    return std::ranges::max(weights_) == 0 ? choices.draw(random_) : random_.weighted(weights_);
  }

  StateMachine& machine_;
  States starts_;
  const PlayoutPlan& plan_;
  Random& random_;
  PlayoutResults results_;

  std::vector<Playout> running_;
  std::vector<const State*> states_;
  std::vector<Position> positions_;
  std::vector<Transition> transitions_;
  std::vector<Successor> successors_;
  std::vector<std::uint32_t> weights_;
};

}  // namespace

PlayoutResults StateMachine::play_out(States starts, const PlayoutPlan& plan, Random& random) {
  return StepwisePlayouts(*this, starts, plan, random).run();
}

Position StateMachine::inspect(const State& state) {
  std::vector<Position> positions;
  inspect_all(std::array{&state}, positions);
  return std::move(positions.front());
}

Successor StateMachine::advance(const State& state, std::span<const Move> moves, Percepts percepts) {
  std::vector<Successor> successors;
  advance_all(std::array{Transition{&state, moves}}, percepts, successors);
  return std::move(successors.front());
}

PlayoutResults StateMachine::play_out_from(const State& start, std::uint64_t playouts, Random& random) {
  PlayoutPlan plan;
  plan.playouts_per_start = playouts;
  return play_out(std::array{&start}, plan, random);
}

}  // namespace ludex
