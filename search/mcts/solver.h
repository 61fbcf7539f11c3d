#pragma once

#include "search/mcts/rewards.h"
#include "search/mcts/tree.h"

namespace ludex::mcts {

// Score-bounded MCTS (Cazenave and Saffidine, 2010). A node is solved when its mover has a proved move that
// no other can beat, or when every outcome of chance is solved. Bounds that are not yet exact pass from one
// player to another only in a duel, where what one gains the other loses. Simultaneous moves are not solved.
class MctsSolver {
 public:
  MctsSolver(const Game& game, const Rewards& rewards, Tree& tree)
      : game_(game), rewards_(rewards), tree_(tree) {}

  // Takes in what is proved of the child of one arm.
  void update(Node& node, std::uint32_t arm, const Node& child);

 private:
  struct Bounds {
    float lower;
    float upper;
  };

  [[nodiscard]] Role judge_at(const Node& node) const;
  // Between the first player's bounds and a role's, either way.
  [[nodiscard]] Bounds translate(Bounds bounds, Role role) const;
  [[nodiscard]] Bounds bounds_of(const Node& node, Role role) const;
  void settle_choice(Node& node, const Node& child);
  void settle_chance(Node& node);
  std::span<float> rewards_of(Node& node);

  const Game& game_;
  const Rewards& rewards_;
  Tree& tree_;
};

}  // namespace ludex::mcts
