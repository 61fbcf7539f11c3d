#include "search/minimax/leaves.h"

#include <array>
#include <cmath>

#include "gdl/program.h"
#include "search/nearness.h"
#include "search/random_games.h"

namespace ludex::minimax {
namespace {

class ConstantLeaves final : public Leaves {
 public:
  explicit ConstantLeaves(const Game& game) : ranges_(goal_ranges(game.traits())) {}

  void value_all(States states, std::vector<Value>& values) override {
    values.clear();
    for (std::size_t state = 0; state < states.size(); ++state) {
      for (const GoalRange& range : ranges_) values.push_back(range.estimate(0));
    }
  }

 private:
  std::vector<GoalRange> ranges_;
};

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

class HeuristicLeaves final : public Leaves {
 public:
  HeuristicLeaves(StateMachine& machine, std::optional<double> scale)
      : machine_(machine), ranges_(goal_ranges(machine.game().traits())) {
    machine.game().get_ready_to_estimate();
    even_ = mean_of(std::array{&machine.game().initial_state()}, [](double points) { return points; });
    scale_ = scale ? *scale : usual_scale();
  }

  void value_all(States states, std::vector<Value>& values) override {
    machine_.estimate_all(states, values);
    for (std::size_t index = 0; index < values.size(); ++index)
      values[index] = ranges_[index % ranges_.size()].estimate(squashed((values[index] - even_) / scale_));
  }

 private:
  // Over the states and the players.
  template <class Measure>
  double mean_of(States states, const Measure& measure) {
    std::vector<std::int32_t> points;
    machine_.estimate_all(states, points);
    double sum = 0;
    double count = 0;
    for (std::size_t index = 0; index < points.size(); ++index) {
      if (machine_.game().is_chance(index % machine_.game().role_count())) continue;
      sum += measure(points[index]);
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
  double even_ = 0;
  double scale_ = 1;
};

// Each state has the lanes to itself, since in a shared batch its games would depend on its neighbours.
class PlayoutLeaves final : public Leaves {
 public:
  PlayoutLeaves(StateMachine& machine, std::uint64_t playouts)
      : machine_(machine), ranges_(goal_ranges(machine.game().traits())) {
    plan_.playouts_per_start = playouts;
    for (Role role = 0; role < machine.game().role_count(); ++role)
      highest_.push_back(machine.game().traits().highest_goal(role));
  }

  void value_all(States states, std::vector<Value>& values) override {
    values.clear();
    for (const State* state : states) {
      // Lengths slow the lanes down, and are seldom needed.
      PlayoutResults results = play_out(*state, machine_.game().lanes() == 1);
      playouts_ += plan_.playouts_per_start;
      for (Role role = 0; role < highest_.size(); ++role) {
        double lead = ranges_[role].lead_of(results.mean_goal(0, role));
        if (highest_[role] > 0 && results.mean_goal(0, role) == highest_[role]) {
          if (results.lengths.empty()) results = play_out(*state, true);
          lead -= cost_of_delay(results);
        }
        values.push_back(ranges_[role].estimate(lead));
      }
    }
  }

  [[nodiscard]] bool is_costly() const override { return true; }
  [[nodiscard]] std::uint64_t playouts() const override { return playouts_; }

 private:
  PlayoutResults play_out(const State& state, bool with_lengths) {
    plan_.lengths = with_lengths;
    Random random(state.key(machine_.game().terms()));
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
};

}  // namespace

GoalRange::GoalRange(const GameTraits& game, Role role) {
  const int highest = game.highest_goal(role);
  int lowest = highest;
  for (const std::size_t rule : game.program->relations[gdl::keyword::goal].rules) {
    const std::vector<gdl::Pattern>& head = game.program->rules[rule].head.arguments;
    if (head[0].kind == gdl::Pattern::Kind::ground && head[0].term != game.roles[role]) continue;
    const bool written_out = head[1].kind == gdl::Pattern::Kind::ground;
    lowest = std::min(lowest, written_out ? gdl::goal_value(head[1].term, *game.terms).value_or(0) : 0);
  }
  if (highest == 0) return;
  // A role with just one goal should still sooner have it than an estimate.
  if (lowest == highest) lowest = 0;
  middle_ = (lowest + highest) / 2.0;
  reach_ = (highest - lowest) / 2.0;
}

std::vector<GoalRange> goal_ranges(const GameTraits& game) {
  std::vector<GoalRange> ranges;
  for (Role role = 0; role < game.roles.size(); ++role) ranges.emplace_back(game, role);
  return ranges;
}

double GoalRange::lead_of(double goal) const { return std::clamp((goal - middle_) / reach_, -1.0, 1.0); }

Value GoalRange::estimate(double lead) const {
  constexpr double short_of_certain = 0.998;
  return static_cast<Value>((middle_ + reach_ * short_of_certain * lead) * per_goal);
}

std::unique_ptr<Leaves> constant_leaves(StateMachine& machine) {
  return std::make_unique<ConstantLeaves>(machine.game());
}

std::unique_ptr<Leaves> heuristic_leaves(StateMachine& machine, std::optional<double> scale) {
  return std::make_unique<HeuristicLeaves>(machine, scale);
}

std::unique_ptr<Leaves> playout_leaves(StateMachine& machine, std::optional<std::uint64_t> playouts) {
  // On the circuit, half of the lanes cost no more than one.
  constexpr std::uint64_t fewest = 4;
  return std::make_unique<PlayoutLeaves>(
      machine, playouts.value_or(std::max<std::uint64_t>(machine.game().lanes() / 2, fewest)));
}

}  // namespace ludex::minimax
