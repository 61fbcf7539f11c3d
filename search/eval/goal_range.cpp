#include "search/eval/goal_range.h"

#include <algorithm>

namespace ludex::eval {

GoalRange::GoalRange(const GameTraits& game, Role role) {
  const std::vector<int> goals = game.possible_goals(role);
  if (goals.empty() || goals.back() == 0) return;
  const int highest = goals.back();
  // A role with just one goal should still sooner have it than an estimate.
  const int lowest = goals.size() == 1 ? 0 : goals.front();
  middle_ = (lowest + highest) / 2.0;
  reach_ = (highest - lowest) / 2.0;
}

std::vector<GoalRange> goal_ranges(const GameTraits& game) {
  std::vector<GoalRange> ranges;
  for (Role role = 0; role < game.roles.size(); ++role) ranges.emplace_back(game, role);
  return ranges;
}

double GoalRange::lead_of(double goal) const { return std::clamp((goal - middle_) / reach_, -1.0, 1.0); }

}  // namespace ludex::eval
