#include "search/mcts/tree_policy.h"

#include "base/assert.h"
#include "search/odds.h"

namespace ludex::mcts {

bool TreePolicy::faces_a_rival(const Node& node, Role role) const {
  for (Role other = 0; node.simultaneous && other < game_.role_count(); ++other) {
    if (other != role && node.sides[other].moves.size() > 1 && !game_.is_chance(other)) return true;
  }
  return false;
}

inline Candidate TreePolicy::appraise(const Arm& arm, std::span<const RewardSum> amaf) const {
  const auto visits = static_cast<float>(arm.visits);
  Candidate move{0, arm.mean, visits + static_cast<float>(arm.pending), arm.variance, arm.prior};
  if (arm.id < amaf.size() && amaf[arm.id].count > 0) {
    const float later = amaf[arm.id].count;
    const float own = visits * static_cast<float>(settings_.playouts);
    const float scheduled = later / (later + own + settings_.amaf_bias * later * own);
    const float share = settings_.amaf == Amaf::amaf && arm.visits > 0 ? settings_.amaf_weight : scheduled;
    move.value += share * (amaf[arm.id].reward_sum / later - move.value);
    move.visits = std::max(move.visits, 1.0F);
  }
  move.value = std::min(std::max(move.value, arm.lower), arm.upper);
  if (arm.pending > 0) move.value -= std::abs(move.value) * static_cast<float>(arm.pending) / move.visits;
  if (settings_.bias > 0) move.value += settings_.bias * arm.prior / (visits + 1);
  return move;
}

// A move is left out if it is solved, or if another is proved to be the better.
void TreePolicy::list_candidates(const Node& node, const RoleArms& side, std::span<const RewardSum> amaf) {
  const std::span<const Arm> arms = side.arms();
  const float guaranteed =
      node.has_proofs ? std::ranges::max(arms, {}, &Arm::lower).lower : -MoveScore::unbounded;
  const float worthless = guaranteed + (ties_matter_ ? -reward_tolerance : reward_tolerance);
  std::size_t room = arms.size();
  if (side.order != nullptr)
    room = 1 + static_cast<std::size_t>(rounded_power(node.visits, settings_.widening));

  candidates_.clear();
  untried_.clear();
  awaited_.clear();
  for (std::uint32_t place = 0; place < arms.size() && room > 0; ++place) {
    const std::uint32_t index = side.order != nullptr ? side.order[place] : place;
    const Arm& arm = arms[index];
    if (arm.upper <= worthless || arm.solved != 0) continue;
    --room;
    if (arm.visits == 0 && arm.pending > 0) {
      awaited_.push_back(index);
      continue;
    }
    Candidate move = appraise(arm, amaf);
    move.arm = index;
    if (move.visits == 0 && settings_.selection->tries_each_first) {
      untried_.push_back(index);
    } else {
      candidates_.push_back(move);
    }
  }
}

Pick TreePolicy::pick(const Node& node, Role role, std::span<const RewardSum> amaf) {
  const RoleArms& side = node.sides[role];
  if (side.stakes != nullptr) return pick_mixed(side);
  const auto any_of = [&](std::size_t count) { return static_cast<std::uint32_t>(random_.below(count)); };
  // The rules are mostly deterministic, so rivals can fall into step and never try some joint moves.
  if (faces_a_rival(node, role) && random_.fraction() < settings_.gamma) return {any_of(side.moves.size())};

  list_candidates(node, side, amaf);
  if (!untried_.empty()) return {untried_[any_of(untried_.size())]};
  if (candidates_.empty())
    return {awaited_.empty() ? any_of(side.moves.size()) : awaited_[any_of(awaited_.size())]};
  if (candidates_.size() == 1) return {candidates_.front().arm};
  bandit_.candidates = candidates_;
  bandit_.log_visits = rounded_log(std::max(node.visits, 1U));
  return {candidates_[settings_.selection->select(bandit_, random_)].arm};
}

Pick TreePolicy::pick_mixed(const RoleArms& side) {
  const std::size_t count = side.moves.size();
  probabilities_.resize(count);
  settings_.mixing->strategy({side.stakes, count}, settings_.gamma, probabilities_);
  for (std::size_t arm = 0; arm < count; ++arm) {
    float& probability = probabilities_[arm];
    probability += settings_.gamma * (1 / static_cast<float>(count) - probability);
    side.stakes[arm].probability_sum += probability;
  }
  const std::size_t arm = pick_by_odds(probabilities_, random_.fraction());
  return {static_cast<std::uint32_t>(arm), probabilities_[arm]};
}

void TreePolicy::credit(const RoleArms& side, Pick pick, float reward) {
  if (side.stakes != nullptr) {
    probabilities_.resize(side.moves.size());
    settings_.mixing->strategy({side.stakes, side.moves.size()}, settings_.gamma, probabilities_);
    settings_.mixing->update(side, probabilities_, pick, reward);
  }
  Arm& arm = side.first_arm[pick.arm];
  LUDEX_ASSERT(arm.pending > 0);
  --arm.pending;
  add_reward(arm, reward);
}

// It is the strategy with its exploration that nears the equilibrium, so only moves near the floor are cut.
std::vector<double> TreePolicy::mean_strategy(const RoleArms& side) const {
  const std::span<const Stake> stakes(side.stakes, side.moves.size());
  double total = 0;
  for (const Stake& stake : stakes) total += stake.probability_sum;
  const double floor = total * settings_.gamma / static_cast<double>(stakes.size());
  std::vector<double> weights;
  for (const Stake& stake : stakes)
    weights.push_back(std::clamp<double>(2 * (stake.probability_sum - floor), 0, stake.probability_sum));
  return weights;
}

}  // namespace ludex::mcts
