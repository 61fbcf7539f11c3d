#include "search/eval/goal_range.h"

#include <algorithm>

#include "gdl/program.h"

namespace ludex::eval {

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

double GoalRange::estimate(double lead) const {
  constexpr double short_of_certain = 0.998;
  return middle_ + reach_ * short_of_certain * lead;
}

}  // namespace ludex::eval
