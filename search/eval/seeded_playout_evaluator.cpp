#include <array>
#include <cmath>

#include "search/eval/evaluators.h"
#include "search/eval/goal_range.h"
#include "search/eval/nearness.h"

namespace ludex::eval {
namespace {

// Each state has the lanes to itself, since in a shared batch its games would depend on its neighbours.
class SeededPlayoutEvaluator final : public Evaluator {
 public:
  SeededPlayoutEvaluator(StateMachine& machine, std::uint64_t playouts)
      : machine_(machine), ranges_(goal_ranges(machine.game().traits())) {
    plan_.playouts_per_start = playouts;
    for (Role role = 0; role < machine.game().role_count(); ++role)
      highest_.push_back(machine.game().traits().highest_goal(role));
  }

  void evaluate(States states, std::vector<double>& values) override {
    values.clear();
    for (const State* state : states) {
      // Lengths slow the lanes down, and are seldom needed.
      PlayoutResults results = play_out(*state, machine_.game().lanes() == 1);
      playouts_ += plan_.playouts_per_start;
      for (Role role = 0; role < highest_.size(); ++role) {
        const double mean = results.mean_goal(0, role);
        double lead = ranges_[role].lead_of(mean);
        if (highest_[role] > 0 && mean == highest_[role]) {
          if (results.lengths.empty()) results = play_out(*state, true);
          lead -= cost_of_delay(results);
        }
        // A real win must beat the prospect of the same, even if it is low among the role's goals.
        const double most = is_a_win(mean / 100, 1) ? mean - 0.001 : 100;
        values.push_back(std::min(ranges_[role].estimate(lead), most));
      }
    }
  }

  [[nodiscard]] bool is_costly() const override { return true; }
  [[nodiscard]] std::uint64_t playouts() const override { return playouts_; }
  bool resample() override {
    ++sample_;
    return true;
  }

 private:
  PlayoutResults play_out(const State& state, bool with_lengths) {
    plan_.lengths = with_lengths;
    Random random(state.key(machine_.game().terms()) + sample_);
    return machine_.play_out(std::array{&state}, plan_, random);
  }

  // It puts the nearer of two states whose playouts all win first, but is less than one playout is worth.
  [[nodiscard]] double cost_of_delay(const PlayoutResults& results) const {
    constexpr double most = 0.001;
    // Square roots are the same on every processor.
    return most * (1 - std::sqrt(std::sqrt(mean_nearness(results, plan_, 0, 0))));
  }

  StateMachine& machine_;
  std::vector<GoalRange> ranges_;
  PlayoutPlan plan_;
  std::vector<int> highest_;  // for each role
  std::uint64_t playouts_ = 0;
  std::uint64_t sample_ = 0;
};

}  // namespace

std::unique_ptr<Evaluator> seeded_playout_evaluator(StateMachine& machine,
                                                    std::optional<std::uint64_t> playouts) {
  // On the circuit, half of the lanes cost no more than one.
  constexpr std::uint64_t fewest = 4;
  return std::make_unique<SeededPlayoutEvaluator>(
      machine, playouts.value_or(std::max<std::uint64_t>(machine.game().lanes() / 2, fewest)));
}

}  // namespace ludex::eval
