#pragma once

#include <absl/container/flat_hash_map.h>

#include <mutex>

#include "search/mcts/node.h"
#include "search/memory/block_memory.h"

namespace ludex::mcts {

using Arena = BlockMemory::Arena;

// Owns the nodes. With an index, which finds a node by its key, it is a graph, and has cycles if the game
// does.
class Tree {
 public:
  Tree(std::size_t roles, bool has_index) : roles_(roles), has_index_(has_index) {}

  // These need the tree to themselves.
  Arena& add_arena() { return memory_.add_arena(); }
  void set_shared(bool is_shared) { is_shared_ = is_shared; }
  void clear();
  // Frees all but the nodes below `root`, and of those all but the most visited that fit in the bytes and the
  // time. An arm that loses its child keeps its statistics. Returns the root's new place.
  Node& collect(Node& root, std::size_t most_bytes, const Deadline& deadline, Arena& arena);

  // Whether several threads work on it, so that its nodes must be locked.
  [[nodiscard]] bool is_shared() const { return is_shared_; }
  [[nodiscard]] std::size_t bytes() const { return memory_.bytes() + index_bytes_; }

  [[nodiscard]] Node* find(std::span<const Word> key);
  // `describe` completes a new node before other threads can find it.
  template <class Describe>
  Node& find_or_add(std::span<const Word> key, Arena& arena, const Describe& describe) {
    if (!has_index_) return describe(make_node(key, arena));
    const std::unique_lock lock = lock_index();
    Node*& entry = entry_for(key);
    if (entry == nullptr || !std::ranges::equal(entry->key(), key)) entry = &describe(make_node(key, arena));
    return *entry;
  }
  void prefetch(States keys);

  // These need the node's lock.
  void list_moves(Node& node, const StateInfo& position, Arena& arena) const;
  // Where the child of an inner node is kept, which is null until it is made. `arms` has one for each side.
  static Node*& child(const Node& node, std::span<const std::uint32_t> arms, Arena& arena) {
    return node.is_simultaneous() ? child_by_edge(node, arms, arena) : node.mover().first_arm[arms[0]].child;
  }
  // The side of a new information set, with no moves yet. It is given one more by `widen`.
  static void add_growing_side(Node& node, Role role, bool has_ids, bool has_priors, Arena& arena);
  static void widen(RoleArms& side, Move move, Arena& arena);

 private:
  static Node& make_node(std::span<const Word> key, Arena& arena);
  static Node*& child_by_edge(const Node& node, std::span<const std::uint32_t> arms, Arena& arena);
  std::unique_lock<std::mutex> lock_index() {
    return is_shared_ ? std::unique_lock(indexing_) : std::unique_lock<std::mutex>();
  }
  Node*& entry_for(std::span<const Word> key);
  Node& copy_without_children(const Node& node, Arena& arena);

  std::size_t roles_;
  bool has_index_;
  bool is_shared_ = false;
  BlockMemory memory_;
  std::mutex indexing_;  // it is taken after a node's lock
  absl::flat_hash_map<std::uint64_t, Node*> index_;
  std::atomic<std::size_t> index_bytes_ = 0;
};

}  // namespace ludex::mcts
