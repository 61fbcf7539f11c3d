#include "search/mcts/tree.h"

#include <algorithm>
#include <memory>
#include <utility>

namespace ludex::mcts {

Node* Node::child(std::span<const std::uint32_t> child_picks) const {
  Node* found = sides[filing_role].arms[child_picks[filing_role]].children;
  while (found != nullptr && !std::ranges::equal(found->picks, child_picks)) found = found->sibling;
  return found;
}

template <class T>
std::span<T> Tree::allocate(std::size_t count) {
  static_assert(std::is_trivially_destructible_v<T>);
  if (count == 0) return {};
  bytes_ += count * sizeof(T);
  T* items = std::pmr::polymorphic_allocator<T>(&memory_).allocate(count);
  std::uninitialized_default_construct_n(items, count);
  return {items, count};
}

template <class T>
std::span<const T> Tree::copy(std::span<const T> items) {
  const std::span<T> copies = allocate<T>(items.size());
  std::ranges::copy(items, copies.begin());
  return copies;
}

void Tree::clear() {
  memory_.release();
  bytes_ = 0;
}

Node& Tree::add_root() { return allocate<Node>(1).front(); }

Node& Tree::add_child(Node& parent, std::span<const std::uint32_t> picks) {
  Node& node = allocate<Node>(1).front();
  node.parent = &parent;
  node.picks = copy(picks);
  node.sibling =
      std::exchange(parent.sides[parent.filing_role].arms[picks[parent.filing_role]].children, &node);
  return node;
}

void Tree::expand(Node& node, const State& state, const Position& position) {
  node.status = position.terminal ? Node::Status::terminal : Node::Status::inner;
  node.facts = copy<Term>(state.facts());
  node.goals = copy<int>(position.goals);
  node.sides = allocate<Side>(position.choices.size());
  for (Role role = 0; role < node.sides.size(); ++role) {
    const Choices& choices = position.choices[role];
    Side& side = node.sides[role];
    side.weights = copy<std::uint32_t>(choices.weights);
    side.arms = allocate<Arm>(choices.moves.size());
    for (std::size_t arm = 0; arm < side.arms.size(); ++arm) side.arms[arm].move = choices.moves[arm];
    if (side.arms.size() > node.sides[node.filing_role].arms.size()) node.filing_role = role;
  }
}

}  // namespace ludex::mcts
