#include "search/flat.h"

#include "search/sampling_agent.h"

namespace ludex {
namespace {

// Pure Monte Carlo: each move in turn, then random play to the end. An iteration is one playout.
class FlatSampler final : public Sampler {
 public:
  FlatSampler(const Seat& seat, Random random)
      : machine_(seat.game.make_machine()),
        role_(seat.role),
        highest_(seat.game.traits().highest_goal(role_) / 100.0),
        random_(random) {}

  Samples search(const State& state, const Budget& budget) override {
    machine_->set_deadline(budget.deadline);
    streak_ = {};
    Samples samples;
    std::vector<MoveScore>& scores = samples.moves;
    std::uint64_t& done = samples.report.playouts;
    try {
      const StateInfo position = machine_->inspect(state);
      scores.resize(position.choices[role_].moves.size());
      next_move_ = random_.below(scores.size());
      while (done < budget.iterations) {
        done += sample(state, position,
                       std::min<std::uint64_t>(budget.iterations - done, machine_->game().lanes()), scores);
      }
    } catch (const Cancelled&) {
      samples.report.solved = false;
    }
    for (MoveScore& score : scores) score.nearness_sum = streak_.holds() ? score.nearness_sum : 0;
    samples.report.nodes = done;
    if (scores.size() == 1 && done > 0) samples.report.value = 100 * scores[0].mean();
    return samples;
  }

 private:
  // Plays up to `playouts` games, and returns how many.
  std::size_t sample(const State& state, const StateInfo& position, std::size_t playouts,
                     std::vector<MoveScore>& scores) {
    // Where others move too, each sample needs its own draw of their moves.
    const auto deciding =
        std::ranges::count_if(position.choices, [](const Choices& c) { return c.moves.size() > 1; });
    const std::size_t starts = deciding > 1 ? playouts : std::min(playouts, scores.size());

    std::vector<JointMove> moves(starts);
    std::vector<Transition> transitions;
    for (std::size_t start = 0; start < starts; ++start) {
      for (Role role = 0; role < position.choices.size(); ++role) {
        const Choices& choices = position.choices[role];
        moves[start].push_back(
            choices.moves[role == role_ ? (next_move_ + start) % scores.size() : choices.draw(random_)]);
      }
      transitions.push_back({&state, moves[start]});
    }
    machine_->advance_all(transitions, Percepts::skip, successors_);

    PlayoutPlan plan;
    plan.playouts_per_start = playouts / starts;
    plan.lengths = streak_.holds();
    const PlayoutResults results = machine_->play_out(addresses_of(successors_), plan, random_);
    for (std::size_t start = 0; start < starts; ++start) {
      MoveScore& score = scores[next_move_++ % scores.size()];
      score.samples += static_cast<double>(results.finished(start));
      score.reward_sum += static_cast<double>(results.goal_sum(start, role_)) / 100;
      if (!streak_.holds()) continue;
      streak_.note(results.mean_goal(start, role_) / 100, highest_);
      score.nearness_sum +=
          static_cast<double>(results.finished(start)) * mean_nearness(results, plan, start, 1);
    }
    return starts * plan.playouts_per_start;
  }

  std::unique_ptr<StateMachine> machine_;
  Role role_;
  double highest_;
  Random random_;
  WinningStreak streak_;
  std::size_t next_move_ = 0;
  std::vector<Successor> successors_;
};

}  // namespace

AgentKind flat_agent_kind() {
  return {"flat",
          "pure Monte Carlo: the move whose random playouts score best",
          "any game without hidden information",
          {},
          [](const Seat& seat, const OptionValues&) {
            return make_sampling_agent(seat, {FinalChoice::best_mean}, [&](Random random) {
              return std::make_unique<FlatSampler>(seat, random);
            });
          }};
}

}  // namespace ludex
