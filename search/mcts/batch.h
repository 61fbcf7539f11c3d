#pragma once

#include <memory>
#include <optional>
#include <vector>

#include "search/eval/rollout_evaluator.h"
#include "search/expander.h"
#include "search/mcts/fixed_chance.h"
#include "search/mcts/solver.h"
#include "search/mcts/tree_policy.h"

namespace ludex::mcts {

// What a search has done since it began.
struct SearchEffort {
  std::uint64_t iterations = 0;
  std::uint64_t nodes = 0;
  std::uint64_t playouts = 0;
  std::uint64_t faults = 0;
  std::size_t depth = 0;
  // For each arm of the root's mover, the rewards of the searching role.
  std::vector<MoveScore> outlook;
  // For each of that role's moves at the root, how near the wins were, for as long as the streak held.
  WinningStreak streak;
  std::vector<MoveScore> wins;
};

// Runs iterations a batch at a time: many descents under virtual loss (Chaslot, Winands and van den Herik,
// 2008), one pass to expand their leaves, one call to evaluate them, and then the back-ups. Unlike in the
// paper, the descents take turns on one thread.
class BatchRunner {
 public:
  BatchRunner(StateMachine& machine, Role role, const MctsSettings& settings, const OptionValues& options,
              Tree& tree, Random& random);

  [[nodiscard]] const TreePolicy& tree_policy() const { return tree_policy_; }
  [[nodiscard]] const eval::Rewards& rewards() const { return evaluator_.rewards(); }
  // The search has moved on to a later state.
  void age() { evaluator_.age(); }
  void fix_chance(FixedChance chance);
  // `position` is null for a fault.
  Node& make_node(const State& state, const StateInfo* position);

  // If it throws, as when it is cancelled, the batch has left no trace in the statistics.
  void run(Node& root, std::size_t descents, SearchEffort& effort);

 private:
  struct Descent {
    std::size_t first_step = 0;
    std::size_t end_step = 0;
    Node** leaf = nullptr;  // where the last step's child is kept
    std::size_t chance_made = 0;
    std::optional<std::size_t> expansion = {};
    std::optional<std::size_t> start = {};  // of its playouts
  };

  [[nodiscard]] std::span<Pick> picks_at(std::size_t step) {
    return std::span(picks_).subspan(step * roles_, roles_);
  }
  void descend(Node& root);
  [[nodiscard]] bool chooses(const Node& node, Role role) const {
    return node.sides[role].moves.size() > 1 && !game_.is_chance(role);
  }
  void describe(Node& node, const StateInfo* position);
  void list_moves(Node& node);
  void rate_moves(const Node& node);
  void open(Node& node);
  void take_step(Node& node, std::span<const RewardSum> amaf);
  void expand(SearchEffort& effort);
  void play_out(SearchEffort& effort);
  void back_up(const Descent& descent, SearchEffort& effort);
  void note_nearness(const Descent& descent, SearchEffort& effort);
  void tally_moves(Node& node, std::span<const Pick> picks);
  void discard();

  StateMachine& machine_;
  const Game& game_;
  bool lists_moves_late_;  // when a descent first goes on from a node, as from most none ever does
  std::size_t roles_;
  Role role_;
  const MctsSettings& settings_;
  Tree& tree_;
  Random& random_;

  eval::RolloutEvaluator evaluator_;
  std::unique_ptr<eval::Evaluator> prior_source_;  // null if the playouts give the priors, or none are needed
  MctsSolver solver_;
  TreePolicy tree_policy_;
  Expander expander_;
  std::optional<FixedChance> fixed_chance_;
  Node expanding_;  // stands for the children that this batch will make
  std::uint32_t descent_count_ = 0;

  std::vector<Descent> descents_;
  std::vector<Node*> path_;  // for each step of each descent
  std::vector<Pick> picks_;  // for each of those and each role
  JointMove moves_;
  State opened_;
  StateInfo position_;  // of that
  std::vector<State> old_leaves_;
  std::vector<const State*> starts_;
  std::vector<double> values_;  // of those
  std::vector<float> priors_;   // of the node being opened
  std::vector<float> reward_;   // of one iteration, for each role
  std::vector<float> unadjusted_reward_;
};

}  // namespace ludex::mcts
