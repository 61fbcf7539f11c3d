#pragma once

#include <cstdint>
#include <memory_resource>
#include <span>

#include "interpreter/state.h"

namespace ludex::mcts {

struct Node;

inline constexpr float unproved = -1;

// One role's move at a node. Roles keep their statistics apart, which is what simultaneous moves need.
struct Arm {
  Move move = no_move;
  std::uint32_t visits = 0;  // those still waiting for their playouts too, so that they count as losses
  double reward_sum = 0;
  float proved = unproved;   // the exact reward, once that is known
  Node* children = nullptr;  // those that this move leads to, if its role is the node's `filing_role`
};

struct Side {
  std::span<Arm> arms;
  std::span<const std::uint32_t> weights;  // as in Choices
};

struct Node {
  // A solved node is an inner one whose goals under best play are known.
  enum class Status : std::uint8_t { unexpanded, expanding, inner, solved, terminal };

  Status status = Status::unexpanded;
  std::uint32_t visits = 0;
  Node* parent = nullptr;
  Node* sibling = nullptr;
  std::span<const std::uint32_t> picks;  // for each role, its arm in the parent
  std::span<const Term> facts;
  std::span<Side> sides;  // for each role, unless terminal
  std::span<const int> goals;
  Role filing_role = 0;  // the one with the most moves, so that few children share an arm

  [[nodiscard]] bool has_goals() const { return status >= Status::solved; }
  [[nodiscard]] Node* child(std::span<const std::uint32_t> child_picks) const;
};

// Owns the nodes. They are freed all at once, which takes no time out of a move.
class Tree {
 public:
  [[nodiscard]] std::size_t bytes() const { return bytes_; }
  void clear();

  Node& add_root();
  Node& add_child(Node& parent, std::span<const std::uint32_t> picks);
  void expand(Node& node, const State& state, const Position& position);

 private:
  template <class T>
  std::span<T> allocate(std::size_t count);
  template <class T>
  std::span<const T> copy(std::span<const T> items);

  std::pmr::monotonic_buffer_resource memory_;
  std::size_t bytes_ = 0;
};

}  // namespace ludex::mcts
