#include "search/mcts/selection.h"

namespace ludex::mcts {
namespace {

// Auer and others, 2002: in proportion to exp(gain * gamma / K), where the gain sums the rewards of the move,
// each divided by the probability that it had.
void exp3_strategy(std::span<const Stake> stakes, float exploration, std::span<float> probabilities) {
  const float rate = exploration / static_cast<float>(stakes.size());
  const float best = std::ranges::max(stakes, {}, &Stake::gain).gain;
  float total = 0;
  for (std::size_t arm = 0; arm < stakes.size(); ++arm) {
    probabilities[arm] = rounded_exp((stakes[arm].gain - best) * rate);
    total += probabilities[arm];
  }
  for (float& probability : probabilities) probability /= total;
}

void exp3_update(const RoleArms& side, std::span<const float> /*strategy*/, Pick pick, float reward) {
  const std::span<Stake> stakes(side.stakes, side.count);
  stakes[pick.arm].gain += reward / pick.probability;
  // Only differences matter, and a float would lose them in large sums.
  const float excess = std::max(stakes[pick.arm].gain, 0.0F);
  for (Stake& stake : stakes) stake.gain -= excess;
}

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

const std::vector<MixingRule>& mixing_rules() {
  static const std::vector<MixingRule> rules = {
      {"exp3", exp3_strategy, exp3_update},
      {"regret_matching", regret_matching_strategy, regret_matching_update},
  };
  return rules;
}

}  // namespace ludex::mcts
