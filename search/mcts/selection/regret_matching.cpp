#include "search/mcts/selection/selection.h"

namespace ludex::mcts {
namespace {

// Hart and Mas-Colell, 2000: in proportion to positive regret.
void regret_matching_strategy(std::span<const Stake> stakes, float /*exploration*/,
                              std::span<float> probabilities) {
  float total = 0;
  for (const Stake& stake : stakes) total += std::max(stake.gain, 0.0F);
  for (std::size_t arm = 0; arm < stakes.size(); ++arm)
    probabilities[arm] =
        total > 0 ? std::max(stakes[arm].gain, 0.0F) / total : 1 / static_cast<float>(stakes.size());
}

// Each move is taken to have paid its mean, and the one played is corrected so that the estimate is unbiased.
void regret_matching_update(const RoleArms& side, std::span<const float> strategy, Pick pick, float reward) {
  const std::span<const Arm> arms = side.arms();
  const float correction = (reward - arms[pick.arm].mean) / pick.probability;
  float expected = strategy[pick.arm] * correction;
  for (std::size_t arm = 0; arm < arms.size(); ++arm) expected += strategy[arm] * arms[arm].mean;
  for (std::size_t arm = 0; arm < arms.size(); ++arm) side.stakes[arm].gain += arms[arm].mean - expected;
  side.stakes[pick.arm].gain += correction;
}

}  // namespace

MixingRule regret_matching_rule() {
  return {"regret_matching", regret_matching_strategy, regret_matching_update};
}

}  // namespace ludex::mcts
