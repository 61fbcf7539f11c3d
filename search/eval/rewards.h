#pragma once

#include <span>
#include <vector>

#include "search/sampling_agent.h"

namespace ludex::eval {

enum class RewardKind : std::uint8_t { goal, score, margin };

struct RolloutSettings {
  std::size_t playouts = 1;  // for each state
  RewardKind reward = RewardKind::goal;
  float scale = 100;
};

// Turns endings into a reward for each role.
class Rewards {
 public:
  // Of a line that meets a fault of the rules.
  static constexpr float unknown = 0.5F;

  Rewards(const GameTraits& game, const RolloutSettings& settings);

  // The limits of any reward.
  [[nodiscard]] float lowest() const { return kind_ == RewardKind::goal ? 0 : -MoveScore::unbounded; }
  [[nodiscard]] float highest(Role role) const { return highest_[role]; }

  // Both have an entry for each role.
  void of_ending(std::span<const Ending> ending, std::span<float> rewards);
  void of_terminal(const StateInfo& position, std::span<float> rewards);
  // The mean over a start's playouts, of which none may have been cut off but by a fault.
  void of_goal_sums(const PlayoutResults& results, std::size_t start, std::uint64_t playouts,
                    std::span<float> rewards) const;
  [[nodiscard]] bool follow_from_goal_sums() const { return kind_ == RewardKind::goal; }

  [[nodiscard]] const std::vector<Role>& players() const { return players_; }

 private:
  // Over the best of the other players.
  template <class Points>
  [[nodiscard]] float lead_of(Role role, const Points& points) const;
  void of_cut_off(std::span<const Ending> ending, std::span<float> rewards);

  RewardKind kind_;
  float scale_;
  bool keeps_score_;
  bool has_heuristic_;
  std::vector<Role> players_;
  std::vector<float> highest_;
  // The usual size of a lead by the heuristic, which has no scale of its own.
  double lead_sum_ = 0;
  double lead_count_ = 0;
  std::vector<Ending> ending_;
};

}  // namespace ludex::eval
