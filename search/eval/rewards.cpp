#include "search/eval/rewards.h"

namespace ludex::eval {

Rewards::Rewards(const GameTraits& game, const RolloutSettings& settings)
    : kind_(settings.reward),
      scale_(settings.scale),
      keeps_score_(game.keeps_score),
      has_heuristic_(game.has_heuristic),
      players_(game.players()),
      highest_(game.roles.size(), MoveScore::unbounded) {
  for (Role role = 0; kind_ == RewardKind::goal && role < highest_.size(); ++role)
    highest_[role] = static_cast<float>(game.highest_goal(role)) / 100;
}

template <class Points>
float Rewards::lead_of(Role role, const Points& points) const {
  std::optional<std::int64_t> best_other;
  for (const Role other : players_) {
    if (other != role) best_other = std::max<std::int64_t>(best_other.value_or(points(other)), points(other));
  }
  return static_cast<float>(points(role) - best_other.value_or(0));
}

void Rewards::of_ending(std::span<const Ending> ending, std::span<float> rewards) {
  if (ending.front().goal == no_goal) return of_cut_off(ending, rewards);
  const auto points = [&](Role role) { return keeps_score_ ? ending[role].points : ending[role].goal; };
  for (const Role role : players_) {
    switch (kind_) {
      case RewardKind::goal: rewards[role] = static_cast<float>(ending[role].goal) / 100; break;
      case RewardKind::score: rewards[role] = static_cast<float>(points(role)) / scale_; break;
      case RewardKind::margin: rewards[role] = 0.5F + lead_of(role, points) / scale_; break;
    }
  }
}

void Rewards::of_goal_sums(const PlayoutResults& results, std::size_t start, std::uint64_t playouts,
                           std::span<float> rewards) const {
  const std::uint64_t faulty = playouts - results.finished(start);
  for (const Role role : players_) {
    rewards[role] =
        (static_cast<float>(results.goal_sum(start, role)) / 100 + static_cast<float>(faulty) * unknown) /
        static_cast<float>(playouts);
  }
}

// For the score and the margin, the heuristic stands for the final points.
void Rewards::of_cut_off(std::span<const Ending> ending, std::span<float> rewards) {
  const auto points = [&](Role role) { return ending[role].points; };
  for (const Role role : players_) {
    const float lead = lead_of(role, points);
    lead_sum_ += std::abs(lead);
    lead_count_ += 1;
    if (!has_heuristic_) {
      rewards[role] = unknown;
    } else if (kind_ == RewardKind::goal) {
      const auto usual = static_cast<float>(lead_sum_ / lead_count_);
      rewards[role] = lead == 0 ? 0.5F : 0.5F + 0.5F * lead / (std::abs(lead) + usual);
    } else {
      rewards[role] =
          kind_ == RewardKind::score ? static_cast<float>(points(role)) / scale_ : 0.5F + lead / scale_;
    }
  }
}

void Rewards::of_terminal(const StateInfo& position, std::span<float> rewards) {
  ending_.clear();
  // A win that is seen a step ahead has only its goals.
  const bool has_scores = !position.scores.empty();
  for (Role role = 0; role < position.goals.size(); ++role)
    ending_.push_back(
        {std::max(position.goals[role], 0), has_scores ? position.scores[role].value_or(0) : 0});
  std::ranges::fill(rewards, 0);
  of_ending(ending_, rewards);
}

}  // namespace ludex::eval
