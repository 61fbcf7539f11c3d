#include "search/mcts/solver.h"

#include <algorithm>

namespace ludex::mcts {

Role MctsSolver::judge_at(const Node& node) const {
  const bool by_chance = game_.is_chance(node.mover) || node.sides[node.mover].moves.size() == 1;
  return by_chance ? rewards_.players().front() : node.mover;
}

MctsSolver::Bounds MctsSolver::translate(Bounds bounds, Role role) const {
  const std::optional<float> total = rewards_.duel_total();
  if (!total && rewards_.players().size() > 1) {
    bounds = {rewards_.lowest(), rewards_.highest()};
  } else if (total && role != rewards_.players().front()) {
    bounds = {*total - bounds.upper, *total - bounds.lower};
  }
  return {std::max(bounds.lower, rewards_.lowest()), std::min(bounds.upper, rewards_.highest())};
}

MctsSolver::Bounds MctsSolver::bounds_of(const Node& node, Role role) const {
  if (node.is_proved()) return {node.rewards[role], node.rewards[role]};
  return translate({node.lower, node.upper}, role);
}

std::span<float> MctsSolver::rewards_of(Node& node) {
  if (node.rewards == nullptr) node.rewards = tree_.memory().allocate<float>(game_.role_count()).data();
  return {node.rewards, game_.role_count()};
}

void MctsSolver::update(Node& node, std::uint32_t arm, const Node& child) {
  const bool nothing_proved = child.lower <= rewards_.lowest() && child.upper >= rewards_.highest();
  if (node.simultaneous || node.is_proved() || (nothing_proved && !child.is_proved())) return;
  Arm& taken = node.sides[node.mover].first_arm[arm];
  const Bounds bounds = bounds_of(child, judge_at(node));
  if (bounds.lower <= taken.lower && bounds.upper >= taken.upper && !child.is_proved()) return;
  node.has_proofs = true;
  taken.lower = std::max(taken.lower, bounds.lower);
  taken.upper = std::min(taken.upper, bounds.upper);
  if (game_.is_chance(node.mover)) return settle_chance(node);
  settle_choice(node, child);
}

void MctsSolver::settle_choice(Node& node, const Node& child) {
  const Role judge = judge_at(node);
  if (child.is_proved() && (node.rewards == nullptr || child.rewards[judge] > node.rewards[judge]))
    std::copy_n(child.rewards, game_.role_count(), rewards_of(node).begin());

  Bounds best{rewards_.lowest(), rewards_.lowest()};
  for (const Arm& arm : node.sides[node.mover].arms())
    best = {std::max(best.lower, arm.lower), std::max(best.upper, std::min(arm.upper, rewards_.highest()))};
  const Bounds for_first_player = translate(best, judge);
  node.lower = for_first_player.lower;
  node.upper = for_first_player.upper;
  if (node.rewards != nullptr && node.rewards[judge] >= best.upper - reward_tolerance)
    node.status = Node::Status::solved;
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
  if (rewards_.highest() < MoveScore::unbounded) {
    node.lower = mean_of([&](const Arm& arm) { return std::max(arm.lower, rewards_.lowest()); });
    node.upper = mean_of([&](const Arm& arm) { return std::min(arm.upper, rewards_.highest()); });
  }
  const auto is_open = [](const Arm& arm) {
    return arm.child == nullptr || !arm.child->is_proved() ? 1.0F : 0.0F;
  };
  if (mean_of(is_open) > 0) return;
  const std::span<float> rewards = rewards_of(node);
  for (Role role = 0; role < rewards.size(); ++role)
    rewards[role] = mean_of([&](const Arm& arm) { return arm.child->rewards[role]; });
  node.status = Node::Status::solved;
}

}  // namespace ludex::mcts
