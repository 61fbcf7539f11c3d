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

Role MctsSolver::judge_at(const Node& node) const {
  const RoleArms& mover = node.mover();
  return game_.is_chance(mover.role) || mover.count == 1 ? searcher_ : mover.role;
}

MctsSolver::Bounds MctsSolver::clamped(Bounds bounds, Role role) const {
  return {std::max(bounds.lower, rewards_.lowest()), std::min(bounds.upper, rewards_.highest(role))};
}

MctsSolver::Bounds MctsSolver::bounds_of(const Node& node, Role role) const {
  if (node.is_proved()) return {node.rewards[role], node.rewards[role]};
  if (role == searcher_) return clamped({node.lower.get(), node.upper.get()}, role);
  if (total_) return clamped({*total_ - node.upper.get(), *total_ - node.lower.get()}, role);
  return {rewards_.lowest(), rewards_.highest(role)};
}

MctsSolver::Bounds MctsSolver::for_searcher(const RoleArms& side, std::size_t arm, Role judge) const {
  const ArmProof& proof = side.proofs[arm];
  if (judge == searcher_) return clamped({proof.lower, proof.upper}, searcher_);
  if (total_) return clamped({*total_ - proof.upper, *total_ - proof.lower}, searcher_);
  const Node* child = side.first_arm[arm].child;
  return child != nullptr ? bounds_of(*child, searcher_)
                          : Bounds{rewards_.lowest(), rewards_.highest(searcher_)};
}

std::span<float> MctsSolver::rewards_of(Node& node) {
  if (node.rewards == nullptr) node.rewards = arena_.allocate<float>(game_.role_count());
  return {node.rewards, game_.role_count()};
}

void MctsSolver::take_in(Node& node, std::uint32_t arm, const Node& child) {
  const Role judge = judge_at(node);
  RoleArms& side = node.mover();
  if (side.proofs == nullptr) side.proofs = arena_.allocate<ArmProof>(side.count);
  ArmProof& taken = side.proofs[arm];
  // In the reverse of the order in which they are published.
  const bool is_proved = child.is_proved();
  const Bounds bounds = bounds_of(child, judge);
  const float guarantee = bounds_of(child, searcher_).lower;
  const auto steps = static_cast<std::uint16_t>(
      std::min<int>(child.steps.get() + 1, std::numeric_limits<std::uint16_t>::max()));
  const bool reads_children = ties_matter_ && judge != searcher_;
  if (reads_children ||
      is_better_guarantee(guarantee, steps, for_searcher(side, arm, judge).lower, taken.steps)) {
    taken.steps = steps;
  } else if (bounds.lower <= taken.lower && bounds.upper >= taken.upper && !is_proved) {
    return;
  }
  taken.lower = std::max(taken.lower, bounds.lower);
  taken.upper = std::min(taken.upper, bounds.upper);
  taken.solved |= is_proved;
  side.guaranteed = std::max(side.guaranteed, taken.lower);
  side.has_stale_scores = true;
  if (game_.is_chance(side.role)) {
    settle_chance(node);
  } else {
    settle_choice(node, is_proved ? child.rewards : nullptr);
  }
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
  const bool wins_ties = !ties_matter_ || (rewards_.lowest() == 0 && others_total(node.rewards, judge) == 0);
  return std::ranges::all_of(std::span(node.mover().proofs, node.mover().count), [&](const ArmProof& arm) {
    const float upper = std::min(arm.upper, rewards_.highest(judge));
    return arm.solved || (wins_ties ? !is_above(upper, best) : is_above(best, upper));
  });
}

// Other threads read a solved node's rewards without its lock, so those stay as they are.
void MctsSolver::settle_choice(Node& node, const float* proved_rewards) {
  const Role judge = judge_at(node);
  if (proved_rewards != nullptr && !node.is_proved() &&
      (node.rewards == nullptr || prefers(judge, proved_rewards, node.rewards)))
    std::copy_n(proved_rewards, game_.role_count(), rewards_of(node).begin());

  const RoleArms& side = node.mover();
  Bounds bounds = for_searcher(side, 0, judge);
  std::uint16_t steps = side.proofs[0].steps;
  for (std::size_t arm = 1; arm < side.count; ++arm) {
    const Bounds own = for_searcher(side, arm, judge);
    const bool is_an_enemy = judge != searcher_ && total_;
    bounds.upper = is_an_enemy ? std::min(bounds.upper, own.upper) : std::max(bounds.upper, own.upper);
    if (judge != searcher_) {
      bounds.lower = std::min(bounds.lower, own.lower);
      steps = std::max(steps, side.proofs[arm].steps);
    } else if (is_better_guarantee(own.lower, side.proofs[arm].steps, bounds.lower, steps)) {
      bounds.lower = own.lower;
      steps = side.proofs[arm].steps;
    }
  }
  conclude(node, bounds, steps, node.is_proved() || has_best_move(node, judge));
}

void MctsSolver::settle_chance(Node& node) {
  const RoleArms& side = node.mover();
  const auto mean_of = [&](const auto& value) {
    double sum = 0;
    double total = 0;
    for (std::size_t arm = 0; arm < side.count; ++arm) {
      const double weight = side.weights == nullptr ? 1 : side.weights[arm];
      if (weight > 0) sum += weight * value(arm);
      total += weight;
    }
    return static_cast<float>(sum / total);
  };
  const auto is_open = [&](std::size_t arm) {
    const Node* child = side.first_arm[arm].child;
    return side.proofs[arm].solved && child != nullptr && child->is_proved() ? 0.0F : 1.0F;
  };
  const bool is_solved = node.is_proved() || mean_of(is_open) == 0;
  if (!is_solved && rewards_.highest(searcher_) == MoveScore::unbounded) return;
  if (is_solved && !node.is_proved()) {
    const std::span<float> rewards = rewards_of(node);
    for (Role role = 0; role < rewards.size(); ++role)
      rewards[role] = mean_of([&](std::size_t arm) { return side.first_arm[arm].child->rewards[role]; });
  }
  conclude(node,
           {mean_of([&](std::size_t arm) { return for_searcher(side, arm, searcher_).lower; }),
            mean_of([&](std::size_t arm) { return for_searcher(side, arm, searcher_).upper; })},
           std::ranges::max(std::span(side.proofs, side.count), {}, &ArmProof::steps).steps, is_solved);
}

void MctsSolver::conclude(Node& node, Bounds bounds, std::uint16_t steps, bool is_solved) const {
  if (is_solved) bounds = {node.rewards[searcher_], node.rewards[searcher_]};
  if (is_better_guarantee(bounds.lower, steps, node.lower.get(), node.steps.get())) node.steps.set(steps);
  node.lower.set(std::max(node.lower.get(), bounds.lower));
  node.upper.set(std::min(node.upper.get(), bounds.upper));
  if (is_solved) node.status.set(Node::Status::solved);
  // The slack is for rounding, which adds up along a line. A false constant sum would cross them by far more.
  LUDEX_ASSERT(rewards_.lowest() < 0 || node.lower.get() <= node.upper.get() + 0.005F);
}

}  // namespace ludex::mcts
