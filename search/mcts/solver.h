#pragma once

#include <optional>

#include "search/mcts/settings.h"
#include "search/mcts/tree.h"

namespace ludex::mcts {

// Score-bounded MCTS (Cazenave and Saffidine, 2010), which passes bounds on the searcher's reward up the
// tree. It departs from the paper in these ways:
// - Bounds pass through chance too, and each lower bound has the steps that it takes to get.
// - One player's bounds are another's only if their rewards are proved to have a constant sum. Otherwise a
//   node is solved as in max-n: its mover takes its best move, and of equal ones that which gives the others
//   least.
// - Simultaneous moves are not solved.
class MctsSolver {
 public:
  MctsSolver(const Game& game, Role searcher, const MctsSettings& settings, const eval::Rewards& rewards,
             Arena& arena)
      : game_(game),
        searcher_(searcher),
        rewards_(rewards),
        arena_(arena),
        total_(settings.total_reward),
        ties_matter_(settings.ties_matter) {}

  // Takes in what is proved of the child of one arm. It needs the node's lock. Other threads may be at work
  // on the child, but its bounds only ever tighten.
  void update(Node& node, std::uint32_t arm, const Node& child) {
    const bool nothing_proved =
        child.lower.get() <= rewards_.lowest() && child.upper.get() >= rewards_.highest(searcher_);
    if (!node.is_simultaneous() && (!nothing_proved || child.is_proved())) take_in(node, arm, child);
  }

 private:
  struct Bounds {
    float lower;
    float upper;
  };

  void take_in(Node& node, std::uint32_t arm, const Node& child);
  // The role whose reward the bounds of a node's arms are of.
  [[nodiscard]] Role judge_at(const Node& node) const;
  [[nodiscard]] Bounds clamped(Bounds bounds, Role role) const;
  [[nodiscard]] Bounds bounds_of(const Node& node, Role role) const;
  [[nodiscard]] Bounds for_searcher(const RoleArms& side, std::size_t arm, Role judge) const;
  [[nodiscard]] float others_total(const float* rewards, Role role) const;
  [[nodiscard]] bool prefers(Role role, const float* rewards, const float* rival) const;
  [[nodiscard]] bool has_best_move(const Node& node, Role judge) const;
  void settle_choice(Node& node, const float* proved_rewards);
  void settle_chance(Node& node);
  void conclude(Node& node, Bounds bounds, std::uint16_t steps, bool is_solved) const;
  std::span<float> rewards_of(Node& node);

  const Game& game_;
  Role searcher_;
  const eval::Rewards& rewards_;
  Arena& arena_;
  std::optional<float> total_;
  bool ties_matter_;
};

}  // namespace ludex::mcts
