#pragma once

#include "python/env/playable.h"
#include "ui/scene/observation_history.h"

namespace ludex::env {

// A state, and the steps that led to it. Those that go on from it share it.
struct PathNode {
  PathNode() = default;
  PathNode(const PathNode&) = delete;
  PathNode& operator=(const PathNode&) = delete;
  ~PathNode();

  [[nodiscard]] std::vector<const PathNode*> from_start() const;

  mutable std::shared_ptr<const PathNode> parent;  // only a destructor changes it
  std::size_t depth = 0;
  Setup setup;                              // at the start
  JointMove moves;                          // of the step that led here,
  std::vector<std::vector<Term>> percepts;  // and if anything is hidden, what each role saw of it
  State state;
  StateInfo position;
};

using NodePointer = std::shared_ptr<const PathNode>;

// These throw RuleFault.
NodePointer first_node(StateMachine& machine, Setup setup);
// The moves must be legal.
NodePointer next_node(StateMachine& machine, NodePointer parent, JointMove moves);
// Takes each node through its own moves, which are for each step and then each role, and equally many.
void extend_all(StateMachine& machine, std::vector<NodePointer>& nodes,
                const std::vector<std::span<const Move>>& moves);

scene::ObservationHistory history_of(const PathNode& node, const Game& game, Role role);

// A game in which one role chooses at a time: where several act, the players in order and then chance. Steps
// in which nobody is asked are passed over.
class GamePath {
 public:
  GamePath(const Playable& playable, StateMachine& machine, NodePointer node);

  [[nodiscard]] const NodePointer& node() const { return node_; }
  // For each role, its choice for the coming step, or no_move.
  [[nodiscard]] const JointMove& chosen() const { return chosen_; }
  // The roles that have still to choose.
  [[nodiscard]] std::vector<Role> movers() const;
  [[nodiscard]] bool is_to_move(Role role) const;
  // Empty unless the role is to move.
  [[nodiscard]] std::span<const Move> legal_moves(Role role) const;
  // The move is one of those.
  [[nodiscard]] GamePath after(StateMachine& machine, Role role, Move move) const;
  // Every choice so far, in an order that leads here again.
  [[nodiscard]] std::vector<std::pair<Role, Move>> choices() const;

 private:
  [[nodiscard]] std::vector<Role> roles_in_order() const;
  void make_steps(StateMachine& machine);

  const Playable* playable_;
  NodePointer node_;
  JointMove chosen_;
};

}  // namespace ludex::env
