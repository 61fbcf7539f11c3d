#pragma once

#include <cmath>
#include <cstdint>
#include <optional>

#include "interpreter/playout.h"

// Where every line wins, only their lengths tell moves apart, and a search that ignored them might never
// finish the game.
namespace ludex {

// Rewards that are this close are equal.
inline constexpr float reward_tolerance = 1e-5F;

// Both are on the scale on which a goal of 100 is 1.
inline bool is_a_win(double reward, double highest) {
  return reward > 0.5 + reward_tolerance || reward > highest - reward_tolerance;
}

// A random game is long mostly by luck, so the short ones tell most, and a steep power lets them count most.
inline double nearness_after(std::uint64_t steps) {
  const auto length = static_cast<double>(steps + 1);
  return 1 / (length * length * length);
}

// Over the playouts of one start, which lies `depth` steps away. The plan must have asked for lengths.
inline double mean_nearness(const PlayoutResults& results, const PlayoutPlan& plan, std::size_t start,
                            std::size_t depth) {
  const std::uint64_t count = plan.playouts_per_start;
  double sum = 0;
  for (std::uint64_t playout = start * count; playout < (start + 1) * count; ++playout)
    sum += nearness_after(depth + results.lengths[playout]);
  return sum / static_cast<double>(count);
}

// Whether all that a search has met so far is one and the same win.
class WinningStreak {
 public:
  [[nodiscard]] bool holds() const { return holds_; }
  void end() { holds_ = false; }
  void note(double reward, double highest) {
    if (!reward_) reward_ = reward;
    holds_ = holds_ && is_a_win(reward, highest) && std::abs(reward - *reward_) < reward_tolerance;
  }
  void join(const WinningStreak& other, double highest) {
    if (other.reward_) note(*other.reward_, highest);
    holds_ = holds_ && other.holds_;
  }

 private:
  bool holds_ = true;
  std::optional<double> reward_;
};

}  // namespace ludex
