#include "search/hidden/information_tree.h"

#include "base/assert.h"

namespace ludex::hidden {

void InformationTree::clear() {
  nodes_.clear();
  bytes_ = 0;
}

const InformationTree::Node* InformationTree::find(std::uint64_t key) const {
  const auto found = nodes_.find(key);
  return found == nodes_.end() ? nullptr : &found->second;
}

InformationTree::Pick InformationTree::pick(std::uint64_t key, std::span<const Move> legal,
                                            bool faces_a_rival, std::uint64_t iteration) {
  constexpr std::size_t bytes_per_node = 96;
  Node& node = nodes_[key];
  const std::size_t old_capacity = node.capacity();
  if (node.empty()) {
    node.reserve(legal.size());
    bytes_ += bytes_per_node;
  }
  candidates_.clear();
  untried_.clear();
  // Moves mostly come in the order in which they were added, so each search starts after the last.
  std::uint32_t index = 0;
  for (const Move move : legal) {
    if (index >= node.size() || node[index].move != move)
      index = static_cast<std::uint32_t>(std::ranges::find(node, move, &Arm::move) - node.begin());
    if (index == node.size()) node.push_back({move});
    Arm& arm = node[index];
    const auto visits = static_cast<float>(arm.visits + arm.pending);
    if (visits == 0) untried_.push_back(index);
    // The rules take one count for the node, so each move's own, its availability, is folded into its visits.
    const float log_available = rounded_log(++arm.available + 1);
    const float value =
        arm.mean - std::abs(arm.mean) * static_cast<float>(arm.pending) / std::max(visits, 1.0F);
    candidates_.push_back({index++, value, visits / log_available, arm.variance});
  }
  bytes_ += (node.capacity() - old_capacity) * sizeof(Arm);

  if (!untried_.empty()) {
    index = untried_[random_.below(untried_.size())];
  } else if (candidates_.size() == 1 || (faces_a_rival && random_.fraction() < settings_.gamma)) {
    index = candidates_[random_.below(candidates_.size())].arm;
  } else {
    mcts::Bandit bandit = settings_.bandit_for(iteration);
    bandit.candidates = candidates_;
    bandit.log_visits = 1;
    index = candidates_[settings_.selection->select(bandit, random_)].arm;
  }
  ++node[index].pending;
  LUDEX_SLOW_ASSERT(node[index].visits + node[index].pending <= node[index].available);
  return {&node, index, node[index].visits == 0};
}

void InformationTree::credit(const Pick& pick, float reward) {
  Arm& arm = (*pick.node)[pick.arm];
  LUDEX_ASSERT(arm.pending > 0);
  --arm.pending;
  mcts::add_reward(arm, reward);
}

}  // namespace ludex::hidden
