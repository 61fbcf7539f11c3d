#pragma once

#include <absl/container/flat_hash_map.h>

#include "search/mcts/node.h"
#include "search/memory/block_memory.h"

namespace ludex::mcts {

// Owns the nodes. With transpositions it is a graph, which has cycles if the game does.
class Tree {
 public:
  Tree(const Game& game, bool transpositions)
      : roles_(game.role_count()),
        vocabulary_(game.traits().vocabulary.get()),
        transpositions_(transpositions) {}

  [[nodiscard]] StateView state_of(const Node& node) const { return {vocabulary_, node.state}; }

  [[nodiscard]] BlockMemory& memory() { return memory_; }
  [[nodiscard]] std::size_t bytes() const;
  void clear();

  // Null unless there are transpositions and the state has a node.
  [[nodiscard]] Node* find(const State& state) const;
  // A leaf whose moves are not listed.
  Node& add(const State& state);
  void list_moves(Node& node, const StateInfo& position);
  // Makes a leaf an inner node.
  void add_arms(Node& node);
  // Where the child of an inner node is kept, which is null until it is made. `picks` has one for each role.
  Node*& child(const Node& node, std::span<const Pick> picks);

  // Frees all but the nodes below `root`, and of those all but the most visited that fit in the bytes and the
  // time. An arm that loses its child keeps its statistics. Returns the root's new place.
  Node& collect(Node& root, std::size_t most_bytes, const Deadline& deadline);

 private:
  Node& copy_without_children(Node& node);
  void enter(Node& node);

  std::size_t roles_;
  const Vocabulary* vocabulary_;
  bool transpositions_;
  BlockMemory memory_;
  absl::flat_hash_map<std::uint64_t, Node*> by_hash_;
};

}  // namespace ludex::mcts
