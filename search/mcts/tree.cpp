#include "search/mcts/tree.h"

#include <queue>
#include <utility>

#include "base/assert.h"

namespace ludex::mcts {
namespace {

// A pointer in a copied node that still leads to an old one.
struct Forwarding {
  std::uint32_t visits;
  std::uint32_t number;
  Node** place;
  Node* old_child;

  friend bool operator<(const Forwarding& a, const Forwarding& b) {
    return std::tie(a.visits, b.number) < std::tie(b.visits, a.number);
  }
};

template <class T>
T* copy_of(BlockMemory& memory, T* items, std::size_t count) {
  return items == nullptr ? nullptr : memory.copy(std::span(items, count)).data();
}

}  // namespace

// The table needs its old room and twice that while it grows.
std::size_t Tree::bytes() const {
  return memory_.bytes() + 3 * by_hash_.capacity() * (sizeof(decltype(by_hash_)::value_type) + 1);
}

void Tree::clear() {
  memory_.begin_generation();
  memory_.release_old();
  by_hash_.clear();
}

Node* Tree::find(const State& state) const {
  if (!transpositions_) return nullptr;
  const auto found = by_hash_.find(state.hash());
  return found != by_hash_.end() && std::ranges::equal(found->second->state, state.words()) ? found->second
                                                                                            : nullptr;
}

void Tree::enter(Node& node) {
  if (transpositions_ && node.status != Node::Status::faulty) by_hash_.emplace(state_of(node).hash(), &node);
}

Node& Tree::add(const State& state) {
  Node& node = memory_.allocate<Node>(1).front();
  LUDEX_ASSERT(state.vocabulary() == vocabulary_);
  node.state = memory_.copy(state.words());
  node.status = Node::Status::leaf;
  enter(node);
  return node;
}

void Tree::list_moves(Node& node, const StateInfo& position) {
  node.sides = memory_.allocate<RoleArms>(roles_).data();
  std::size_t choosing = 0;
  for (Role role = 0; role < roles_; ++role) {
    const Choices& choices = position.choices[role];
    node.sides[role].moves = memory_.copy(std::span(choices.moves));
    if (!choices.weights.empty()) node.sides[role].weights = memory_.copy(std::span(choices.weights)).data();
    if (choices.moves.size() > 1) ++choosing;
    if (choices.moves.size() > node.sides[node.mover].moves.size())
      node.mover = static_cast<std::uint16_t>(role);
  }
  node.simultaneous = choosing > 1;
}

void Tree::add_arms(Node& node) {
  for (Role role = 0; role < roles_; ++role) {
    RoleArms& side = node.sides[role];
    if (side.moves.size() > 1 || role == node.mover)
      side.first_arm = memory_.allocate<Arm>(side.moves.size()).data();
  }
  node.status = Node::Status::inner;
}

Node*& Tree::child(const Node& node, std::span<const Pick> picks) {
  Arm& arm = node.sides[node.mover].first_arm[picks[node.mover].arm];
  if (!node.simultaneous) return arm.child;
  std::uint64_t joint_move = 0;
  for (const Pick& pick : picks) joint_move = hash_step(joint_move, Term{pick.arm});
  for (Edge* edge = arm.edges; edge != nullptr; edge = edge->next) {
    if (edge->joint_move == joint_move) return edge->child;
  }
  Edge& edge = memory_.allocate<Edge>(1).front();
  edge = {joint_move, nullptr, std::exchange(arm.edges, &edge)};
  return edge.child;
}

Node& Tree::copy_without_children(Node& node) {
  Node& copy = *copy_of(memory_, &node, 1);
  copy.state = memory_.copy(node.state);
  copy.amaf = memory_.copy(node.amaf);
  copy.rewards = copy_of(memory_, node.rewards, roles_);
  copy.sides = copy_of(memory_, node.sides, roles_);
  enter(copy);
  for (RoleArms& side : std::span(copy.sides, copy.sides != nullptr ? roles_ : 0)) {
    const std::size_t count = side.moves.size();
    side.moves = memory_.copy(side.moves);
    side.weights = copy_of(memory_, side.weights, count);
    side.first_arm = copy_of(memory_, side.first_arm, count);
    side.stakes = copy_of(memory_, side.stakes, count);
    side.order = copy_of(memory_, side.order, count);
    side.scores = copy_of(memory_, side.scores, ScoreBlock::needed_for(count));
    for (Arm& arm : side.arms()) {
      for (Edge** edge = &arm.edges; *edge != nullptr; edge = &(*edge)->next)
        *edge = copy_of(memory_, *edge, 1);
    }
  }
  return copy;
}

Node& Tree::collect(Node& root, std::size_t most_bytes, const Deadline& deadline) {
  memory_.begin_generation();
  by_hash_.clear();
  std::priority_queue<Forwarding> links;
  std::uint32_t link_count = 0;
  const auto follow_later = [&](Node*& place, std::uint32_t visits) {
    // A child that was visited once is cheaper to make again than to keep, unless it holds a proof.
    Node* old_child = std::exchange(place, nullptr);
    if (old_child != nullptr && (visits > 1 || old_child->has_proofs))
      links.push({visits, link_count++, &place, old_child});
  };
  const auto keep = [&](Node& node) {
    node.copy = &copy_without_children(node);
    if (node.sides == nullptr) return;
    for (Arm& arm : node.copy->sides[node.mover].arms()) {
      follow_later(arm.child, arm.visits);
      for (Edge* edge = arm.edges; edge != nullptr; edge = edge->next)
        follow_later(edge->child, edge->child != nullptr ? edge->child->visits + 1 : 0);
    }
  };
  keep(root);
  constexpr std::size_t links_between_checks = 64;
  for (std::size_t done = 1; !links.empty() && bytes() < most_bytes; ++done) {
    if (done % links_between_checks == 0 && deadline.passed()) break;
    const Forwarding link = links.top();
    links.pop();
    if (link.old_child->copy == nullptr) keep(*link.old_child);
    *link.place = link.old_child->copy;
  }
  Node& new_root = *root.copy;
  memory_.release_old();
  return new_root;
}

}  // namespace ludex::mcts
