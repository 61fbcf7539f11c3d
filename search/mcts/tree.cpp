#include "search/mcts/tree.h"

#include <bit>
#include <queue>
#include <utility>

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

// A side that grows has room for a power of two, from this on.
constexpr std::uint32_t least_room = 4;

std::uint64_t hash_of(std::span<const Word> key) { return StateView{nullptr, key}.hash(); }

// Gives the side its own copy of each array, with room for more moves.
void copy_arrays(RoleArms& side, std::size_t room, Arena& arena) {
  const auto copy = [&](auto*&... arrays) { ((arrays = arena.copy(arrays, side.count, room)), ...); };
  side.scores = arena.copy(side.scores, ScoreBlock::needed_for(side.count));
  copy(side.first_arm, side.proofs, side.stakes, side.priors, side.first_move, side.weights, side.ids,
       side.order, side.edges, side.available);
}

}  // namespace

void Tree::clear() {
  memory_.begin_generation();
  memory_.release_old();
  index_.clear();
}

Node* Tree::find(std::span<const Word> key) {
  const std::unique_lock lock = lock_index();
  const auto found = index_.find(hash_of(key));
  return found != index_.end() && std::ranges::equal(found->second->key(), key) ? found->second : nullptr;
}

void Tree::prefetch(States keys) {
  if (!has_index_) return;
  const std::unique_lock lock = lock_index();
  for (const State* key : keys) index_.prefetch(hash_of(key->words()));
}

Node*& Tree::entry_for(std::span<const Word> key) {
  Node*& entry = index_[hash_of(key)];
  // The table needs its old room and twice that while it grows.
  index_bytes_.store(3 * index_.capacity() * (sizeof(decltype(index_)::value_type) + 1),
                     std::memory_order_relaxed);
  return entry;
}

Node& Tree::make_node(std::span<const Word> key, Arena& arena) {
  Node* const node = new (arena.take(sizeof(Node) + key.size_bytes())) Node;
  node->key_words = key.size();
  std::uninitialized_copy(key.begin(), key.end(), reinterpret_cast<Word*>(node + 1));
  return *node;
}

void Tree::list_moves(Node& node, const StateInfo& position, Arena& arena) const {
  const auto count_of = [&](Role role) { return position.choices[role].moves.size(); };
  Role mover = 0;
  std::size_t choosing = 0;
  node.joint_move = arena.allocate<Move>(roles_);
  for (Role role = 0; role < roles_; ++role) {
    node.joint_move[role] = position.choices[role].moves.front();
    if (count_of(role) > 1) ++choosing;
    if (count_of(role) > count_of(mover)) mover = role;
  }
  node.first_side = arena.allocate<RoleArms>(std::max<std::size_t>(choosing, 1));
  const auto add_side = [&](Role role) {
    const Choices& choices = position.choices[role];
    RoleArms& side = node.first_side[node.side_count++];
    side.role = static_cast<std::uint16_t>(role);
    side.count = static_cast<std::uint32_t>(choices.moves.size());
    side.first_move = arena.copy(choices.moves.data(), side.count);
    if (!choices.weights.empty()) side.weights = arena.copy(choices.weights.data(), side.count);
  };
  add_side(mover);
  for (Role role = 0; choosing > 1 && role < roles_; ++role) {
    if (role != mover && count_of(role) > 1) add_side(role);
  }
  node.status.set(Node::Status::listed);
}

Node*& Tree::child_by_edge(const Node& node, std::span<const std::uint32_t> arms, Arena& arena) {
  Edge*& first = node.mover().edges[arms[0]];
  std::uint64_t joint_move = 0;
  for (const std::uint32_t arm : arms) joint_move = hash_step(joint_move, Term{arm});
  for (Edge* edge = first; edge != nullptr; edge = edge->next) {
    if (edge->joint_move == joint_move) return edge->child;
  }
  const Edge edge = {joint_move, nullptr, first};
  first = arena.copy(&edge, 1);
  return first->child;
}

void Tree::add_growing_side(Node& node, Role role, bool has_ids, bool has_priors, Arena& arena) {
  node.first_side = arena.allocate<RoleArms>(node.side_count = 1);
  RoleArms& side = node.mover();
  side.role = static_cast<std::uint16_t>(role);
  side.first_move = arena.allocate<Move>(least_room);
  side.first_arm = arena.allocate<Arm>(least_room);
  side.available = arena.allocate<std::uint32_t>(least_room);
  if (has_ids) side.ids = arena.allocate<MoveId>(least_room);
  if (has_priors) side.priors = arena.allocate<float>(least_room);
  node.status.set(Node::Status::inner);
}

void Tree::widen(RoleArms& side, Move move, Arena& arena) {
  if (std::has_single_bit(side.count) && side.count >= least_room) copy_arrays(side, side.count, arena);
  side.first_move[side.count++] = move;
}

Node& Tree::copy_without_children(const Node& node, Arena& arena) {
  Node& copy = make_node(node.key(), arena);
  copy = node;
  if (has_index_ && node.status.get() != Node::Status::faulty) entry_for(node.key()) = &copy;
  copy.rewards = arena.copy(node.rewards, roles_);
  copy.joint_move = arena.copy(node.joint_move, roles_);
  copy.amaf = arena.copy(node.amaf, 1);
  if (copy.amaf != nullptr) {
    const std::span<RewardSum> tallies = copy.amaf->tallies;
    copy.amaf->tallies = {arena.copy(tallies.data(), tallies.size()), tallies.size()};
  }
  copy.first_side = arena.copy(node.first_side, node.side_count);
  for (RoleArms& side : copy.sides()) {
    copy_arrays(side, 0, arena);
    for (std::size_t arm = 0; side.edges != nullptr && arm < side.count; ++arm) {
      for (Edge** edge = &side.edges[arm]; *edge != nullptr; edge = &(*edge)->next)
        *edge = arena.copy(*edge, 1);
    }
  }
  return copy;
}

Node& Tree::collect(Node& root, std::size_t most_bytes, const Deadline& deadline, Arena& arena) {
  memory_.begin_generation();
  index_.clear();
  std::priority_queue<Forwarding> links;
  std::uint32_t link_count = 0;
  const auto is_open = [](const Node* node) { return node != nullptr && node->side_count > 0; };
  const auto follow_later = [&](Node*& place, std::uint32_t visits) {
    // A child that was visited once is cheaper to make again than to keep, unless it holds a proof.
    Node* old_child = std::exchange(place, nullptr);
    if (old_child != nullptr && (visits > 1 || (is_open(old_child) && old_child->mover().proofs != nullptr)))
      links.push({visits, link_count++, &place, old_child});
  };
  const auto keep = [&](Node& node) {
    node.copy = &copy_without_children(node, arena);
    if (!is_open(&node)) return;
    const RoleArms& mover = node.copy->mover();
    for (Arm& arm : mover.arms()) follow_later(arm.child, arm.visits);
    for (std::size_t arm = 0; mover.edges != nullptr && arm < mover.count; ++arm) {
      for (Edge* edge = mover.edges[arm]; edge != nullptr; edge = edge->next)
        follow_later(edge->child, is_open(edge->child) ? edge->child->mover().visits + 1 : 0);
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
