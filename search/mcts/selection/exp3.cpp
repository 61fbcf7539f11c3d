#include "search/mcts/selection/selection.h"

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
  const std::span<Stake> stakes(side.stakes, side.moves.size());
  stakes[pick.arm].gain += reward / pick.probability;
  // Only differences matter, and a float would lose them in large sums.
  const float excess = std::max(stakes[pick.arm].gain, 0.0F);
  for (Stake& stake : stakes) stake.gain -= excess;
}

}  // namespace

MixingRule exp3_rule() { return {"exp3", exp3_strategy, exp3_update}; }

}  // namespace ludex::mcts
