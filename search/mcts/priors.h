#pragma once

#include "search/expander.h"
#include "search/mcts/move_tallies.h"

namespace ludex::mcts {

// How good each move looks before it is tried, from 0 for the node's worst to 1 for its best. That is by the
// rule file's heuristic one step on, or without one by how the move has done anywhere in this search.
class Priors {
 public:
  explicit Priors(StateMachine& machine) : machine_(machine), expander_(machine) {}

  [[nodiscard]] bool learns() const { return !machine_.game().traits().has_heuristic; }
  void learn(std::span<const MoveTally> moves, const MoveIds& ids) { means_.add(moves, ids); }

  // For each of the role's moves. Other roles that have a choice are taken to make their first move.
  std::vector<float> of(const Node& node, Role role, MoveIds& ids);

 private:
  std::vector<float> by_heuristic(const Node& node, Role role);

  StateMachine& machine_;
  Expander expander_;
  MoveMeans means_;
};

}  // namespace ludex::mcts
