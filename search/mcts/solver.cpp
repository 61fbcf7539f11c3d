#include "search/mcts/solver.h"

#include <algorithm>

#include "base/assert.h"

namespace ludex::mcts {
namespace {

bool is_above(float reward, float rival) { return reward > rival + reward_tolerance; }

// A higher guarantee is better, and so is the same one sooner.
bool is_better_guarantee(float lower, std::uint16_t steps, float old_lower, std::uint16_t old_steps) {
  return is_above(lower, old_lower) || (!is_above(old_lower, lower) && steps < old_steps);
}

}  // namespace

MctsSolver::MctsSolver(const Game& game, Role searcher, const MctsSettings& settings,
                       const eval::Rewards& rewards, Tree& tree)
    : game_(game), searcher_(searcher), rewards_(rewards), tree_(tree) {
  if (!settings.solves || rewards.players().size() != 2) return;
  if (settings.reward == eval::RewardKind::margin) total_ = 1;
  if (settings.reward == eval::RewardKind::goal && game.constant_sum())
    total_ = static_cast<float>(*game.constant_sum()) / 100;
}

Role MctsSolver::judge_at(const Node& node) const {
  const bool by_chance = game_.is_chance(node.mover) || node.sides[node.mover].moves.size() == 1;
  return by_chance ? searcher_ : node.mover;
}

MctsSolver::Bounds MctsSolver::clamped(Bounds bounds, Role role) const {
  return {std::max(bounds.lower, rewards_.lowest()), std::min(bounds.upper, rewards_.highest(role))};
}

MctsSolver::Bounds MctsSolver::bounds_of(const Node& node, Role role) const {
  if (node.is_proved()) return {node.rewards[role], node.rewards[role]};
  if (role == searcher_) return clamped({node.lower, node.upper}, role);
  if (total_) return clamped({*total_ - node.upper, *total_ - node.lower}, role);
  return {rewards_.lowest(), rewards_.highest(role)};
}

MctsSolver::Bounds MctsSolver::for_searcher(const Arm& arm, Role judge) const {
  if (judge == searcher_) return clamped({arm.lower, arm.upper}, searcher_);
  if (total_) return clamped({*total_ - arm.upper, *total_ - arm.lower}, searcher_);
  return arm.child != nullptr ? bounds_of(*arm.child, searcher_)
                              : Bounds{rewards_.lowest(), rewards_.highest(searcher_)};
}

std::span<float> MctsSolver::rewards_of(Node& node) {
  if (node.rewards == nullptr) node.rewards = tree_.memory().allocate<float>(game_.role_count()).data();
  return {node.rewards, game_.role_count()};
}

bool MctsSolver::take_in(Node& node, std::uint32_t arm, const Node& child) {
  const Role judge = judge_at(node);
  Arm& taken = node.sides[node.mover].first_arm[arm];
  const Bounds bounds = bounds_of(child, judge);
  const auto steps = static_cast<std::uint16_t>(std::min<int>(child.steps + 1, Arm::most_steps));
  const bool reads_children = ties_matter() && judge != searcher_;
  if (reads_children || is_better_guarantee(bounds_of(child, searcher_).lower, steps,
                                            for_searcher(taken, judge).lower, taken.steps)) {
    taken.steps = steps & Arm::most_steps;
  } else if (bounds.lower <= taken.lower && bounds.upper >= taken.upper && !child.is_proved()) {
    return false;
  }
  node.has_proofs = true;
  taken.lower = std::max(taken.lower, bounds.lower);
  taken.upper = std::min(taken.upper, bounds.upper);
  if (child.is_proved()) taken.solved = 1;
  if (game_.is_chance(node.mover)) {
    settle_chance(node);
  } else {
    settle_choice(node, child);
  }
  return true;
}

float MctsSolver::others_total(const float* rewards, Role role) const {
  float total = 0;
  for (const Role other : rewards_.players()) total += other == role ? 0 : rewards[other];
  return total;
}

// The rewards alone break ties, so that a value does not depend on the order of the search.
bool MctsSolver::prefers(Role role, const float* rewards, const float* rival) const {
  if (std::abs(rewards[role] - rival[role]) > reward_tolerance) return rewards[role] > rival[role];
  const float excess = others_total(rewards, role) - others_total(rival, role);
  if (std::abs(excess) > reward_tolerance) return excess < 0;
  return std::lexicographical_compare(rewards, rewards + game_.role_count(), rival,
                                      rival + game_.role_count());
}

// Whether no other move can take the place of the best that is solved.
bool MctsSolver::has_best_move(const Node& node, Role judge) const {
  if (node.rewards == nullptr) return false;
  const float best = node.rewards[judge];
  const bool wins_ties = !ties_matter() || (rewards_.lowest() == 0 && others_total(node.rewards, judge) == 0);
  return std::ranges::all_of(node.sides[node.mover].arms(), [&](const Arm& arm) {
    const float upper = std::min(arm.upper, rewards_.highest(judge));
    return arm.solved != 0 || (wins_ties ? !is_above(upper, best) : is_above(best, upper));
  });
}

void MctsSolver::settle_choice(Node& node, const Node& child) {
  const Role judge = judge_at(node);
  if (child.is_proved() && (node.rewards == nullptr || prefers(judge, child.rewards, node.rewards)))
    std::copy_n(child.rewards, game_.role_count(), rewards_of(node).begin());
  if (has_best_move(node, judge)) node.status = Node::Status::solved;

  const std::span<const Arm> arms = node.sides[node.mover].arms();
  Bounds bounds = for_searcher(arms.front(), judge);
  std::uint16_t steps = arms.front().steps;
  for (const Arm& arm : arms.subspan(1)) {
    const Bounds own = for_searcher(arm, judge);
    const bool is_an_enemy = judge != searcher_ && total_;
    bounds.upper = is_an_enemy ? std::min(bounds.upper, own.upper) : std::max(bounds.upper, own.upper);
    if (judge != searcher_) {
      bounds.lower = std::min(bounds.lower, own.lower);
      steps = std::max<std::uint16_t>(steps, arm.steps);
    } else if (is_better_guarantee(own.lower, arm.steps, bounds.lower, steps)) {
      bounds.lower = own.lower;
      steps = arm.steps;
    }
  }
  conclude(node, bounds, steps);
}

void MctsSolver::settle_chance(Node& node) {
  const RoleArms& side = node.sides[node.mover];
  const auto mean_of = [&](const auto& value) {
    double sum = 0;
    double total = 0;
    for (std::size_t arm = 0; arm < side.moves.size(); ++arm) {
      const double weight = side.weights == nullptr ? 1 : side.weights[arm];
      if (weight > 0) sum += weight * value(side.first_arm[arm]);
      total += weight;
    }
    return static_cast<float>(sum / total);
  };
  const auto is_open = [](const Arm& arm) {
    return arm.child == nullptr || !arm.child->is_proved() ? 1.0F : 0.0F;
  };
  if (mean_of(is_open) == 0) {
    const std::span<float> rewards = rewards_of(node);
    for (Role role = 0; role < rewards.size(); ++role)
      rewards[role] = mean_of([&](const Arm& arm) { return arm.child->rewards[role]; });
    node.status = Node::Status::solved;
  } else if (rewards_.highest(searcher_) == MoveScore::unbounded) {
    return;
  }
  std::uint16_t steps = 0;
  for (const Arm& arm : side.arms()) steps = std::max<std::uint16_t>(steps, arm.steps);
  conclude(node,
           {mean_of([&](const Arm& arm) { return for_searcher(arm, searcher_).lower; }),
            mean_of([&](const Arm& arm) { return for_searcher(arm, searcher_).upper; })},
           steps);
}

void MctsSolver::conclude(Node& node, Bounds bounds, std::uint16_t steps) const {
  if (node.is_proved()) bounds = bounds_of(node, searcher_);
  if (is_better_guarantee(bounds.lower, steps, node.lower, node.steps)) node.steps = steps;
  node.lower = std::max(node.lower, bounds.lower);
  node.upper = std::min(node.upper, bounds.upper);
  // The slack is for rounding, which adds up along a line. A false constant sum would cross them by far more.
  LUDEX_ASSERT(rewards_.lowest() < 0 || node.lower <= node.upper + 0.005F);
}

}  // namespace ludex::mcts
