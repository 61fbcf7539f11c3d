#include <array>
#include <cmath>

#include "search/eval/evaluators.h"
#include "search/eval/goal_range.h"
#include "search/random_games.h"

namespace ludex::eval {
namespace {

// The states of a few random games. They are played step by step, so that both engines give the same.
std::vector<State> sample_states(StateMachine& machine) {
  constexpr std::size_t games = 4;
  constexpr std::size_t steps_per_game = 200;
  std::vector<State> states;
  for (std::size_t game = 0; game < games; ++game) {
    Random random(game);
    for (RandomGames::Walk& walk :
         random_game(machine, machine.game().initial_state(), steps_per_game - 1, random)) {
      if (!walk.position.terminal) states.push_back(std::move(walk.state));
    }
  }
  return states;
}

class HeuristicEvaluator final : public Evaluator {
 public:
  HeuristicEvaluator(StateMachine& machine, std::optional<double> scale)
      : machine_(machine), ranges_(goal_ranges(machine.game().traits())), expander_(machine) {
    machine.game().get_ready_to_estimate();
    even_ = mean_of(std::array{&machine.game().initial_state()}, [](double points) { return points; });
    scale_ = scale ? *scale : usual_scale();
  }

  void evaluate(States states, std::vector<double>& values) override {
    machine_.estimate_all(states, points_);
    values.resize(points_.size());
    for (std::size_t index = 0; index < values.size();) {
      for (const GoalRange& range : ranges_) {
        const double lead = points_[index] - even_;
        values[index++] = range.estimate(lead / (scale_ + std::abs(lead)));
      }
    }
  }

  void rate_moves(std::span<const Decision> decisions, std::vector<float>& priors) override {
    priors.clear();
    for (const Decision& decision : decisions) {
      priors.resize(priors.size() + decision.moves.size());
      rate_by_next_states(decision, std::span(priors).last(decision.moves.size()));
    }
  }

 private:
  void rate_by_next_states(const Decision& decision, std::span<float> priors) {
    JointMove moves(decision.joint_move.begin(), decision.joint_move.end());
    expander_.clear();
    expander_.from(decision.state);
    for (const Move move : decision.moves) {
      moves[decision.role] = move;
      expander_.add(moves);
    }
    expander_.advance_and_inspect();

    const State parent(decision.state);
    std::vector<const State*> states;
    for (std::size_t step = 0; step < priors.size(); ++step)
      states.push_back(expander_.faulty(step) ? &parent : &expander_.state(step));
    machine_.estimate_all(states, points_);
    for (std::size_t step = 0; step < priors.size(); ++step)
      priors[step] = static_cast<float>(points_[step * moves.size() + decision.role]);
    stretch(priors);
    for (std::size_t step = 0; step < priors.size(); ++step) {
      const StateInfo* after = expander_.position(step);
      if (after != nullptr && after->terminal)
        priors[step] = static_cast<float>(after->goals[decision.role]) / 100;
    }
  }

  // Over the states and the players.
  template <class Measure>
  double mean_of(States states, const Measure& measure) {
    machine_.estimate_all(states, points_);
    double sum = 0;
    double count = 0;
    for (std::size_t index = 0; index < points_.size(); ++index) {
      if (machine_.game().is_chance(index % machine_.game().role_count())) continue;
      sum += measure(points_[index]);
      ++count;
    }
    return sum / std::max(count, 1.0);
  }

  // Wide enough that the usual leads are mapped almost in proportion, as averages over chance need.
  double usual_scale() {
    constexpr double usual_leads_in_scale = 3;
    const std::vector<State> sample = sample_states(machine_);
    const double usual_lead =
        mean_of(addresses_of(sample), [&](double points) { return std::abs(points - even_); });
    return std::max(usual_leads_in_scale * usual_lead, 1.0);
  }

  StateMachine& machine_;
  std::vector<GoalRange> ranges_;
  Expander expander_;
  std::vector<std::int32_t> points_;
  double even_ = 0;
  double scale_ = 1;
};

}  // namespace

std::unique_ptr<Evaluator> heuristic_evaluator(StateMachine& machine, std::optional<double> scale) {
  return std::make_unique<HeuristicEvaluator>(machine, scale);
}

}  // namespace ludex::eval
