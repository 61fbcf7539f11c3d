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
             Tree& tree);

  // Whether moves that are equal for their mover may differ for others, so that each has to be solved.
  [[nodiscard]] bool ties_matter() const { return !total_ && rewards_.players().size() > 1; }
  // Takes in what is proved of the child of one arm. Returns whether that was news.
  bool update(Node& node, std::uint32_t arm, const Node& child) {
    const bool nothing_proved =
        child.lower <= rewards_.lowest() && child.upper >= rewards_.highest(searcher_);
    return !node.simultaneous && (!nothing_proved || child.is_proved()) && take_in(node, arm, child);
  }

 private:
  struct Bounds {
    float lower;
    float upper;
  };

  bool take_in(Node& node, std::uint32_t arm, const Node& child);
  // The role whose reward the bounds of a node's arms are of.
  [[nodiscard]] Role judge_at(const Node& node) const;
  [[nodiscard]] Bounds clamped(Bounds bounds, Role role) const;
  [[nodiscard]] Bounds bounds_of(const Node& node, Role role) const;
  [[nodiscard]] Bounds for_searcher(const Arm& arm, Role judge) const;
  [[nodiscard]] float others_total(const float* rewards, Role role) const;
  [[nodiscard]] bool prefers(Role role, const float* rewards, const float* rival) const;
  [[nodiscard]] bool has_best_move(const Node& node, Role judge) const;
  void settle_choice(Node& node, const Node& child);
  void settle_chance(Node& node);
  void conclude(Node& node, Bounds bounds, std::uint16_t steps) const;
  std::span<float> rewards_of(Node& node);

  const Game& game_;
  Role searcher_;
  const eval::Rewards& rewards_;
  Tree& tree_;
  std::optional<float> total_;  // of two players' rewards
};

}  // namespace ludex::mcts
