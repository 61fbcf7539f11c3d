#pragma once

#include <memory>
#include <optional>
#include <vector>

#include "search/eval/rollout_evaluator.h"
#include "search/expander.h"
#include "search/mcts/tree.h"
#include "search/mcts/tree_policy.h"

namespace ludex::mcts {

using MakeEvaluator = std::function<std::unique_ptr<eval::Evaluator>()>;

// What the threads of one tree have in common.
struct SharedSearch {
  SharedSearch(const Seat& seat, OptionValues given, bool has_index, MakeEvaluator make_network = {})
      : game(seat.game),
        role(seat.role),
        options(std::move(given)),
        settings(seat, options),
        tree(game.role_count(), has_index || settings.transpositions),
        network(std::move(make_network)) {}

  const Game& game;
  Role role;
  OptionValues options;
  MctsSettings settings;
  Tree tree;
  eval::MoveIds ids;
  MakeEvaluator network;  // for values and priors, if the search has one
};

// What a search has done since it began.
struct SearchEffort {
  std::uint64_t nodes = 0;
  std::uint64_t playouts = 0;
  std::uint64_t faults = 0;
  std::size_t depth = 0;
  // These grow to fit. The first has the searcher's rewards for each arm of the root's mover. The second has,
  // for each of the searcher's arms there, how near the ends were, for as long as the streak held.
  std::vector<MoveScore> outlook;
  std::vector<MoveScore> wins;
  WinningStreak streak;

  static MoveScore& at(std::vector<MoveScore>& scores, std::size_t arm) {
    if (arm >= scores.size()) scores.resize(arm + 1);
    return scores[arm];
  }
  void add(const SearchEffort& other, double highest_reward);
};

// One thread's iterations, a batch at a time: many descents under virtual loss (Chaslot, Winands and van den
// Herik, 2008), one call to evaluate their leaves, and then the back-ups. The descents go down side by side,
// a step at a time, so that their waits for memory overlap and their steps share the lanes. A subclass says
// what a node stands for.
class BatchRunner {
 public:
  BatchRunner(SharedSearch& search, Random random, bool tallies_moves);
  BatchRunner(const BatchRunner&) = delete;
  BatchRunner& operator=(const BatchRunner&) = delete;
  virtual ~BatchRunner() = default;

  virtual void begin_search(const Deadline& deadline);
  // The search has moved on to a later state.
  void age() { evaluator_.age(); }
  // If it throws, as when it is cancelled, the batch has left no trace in the statistics.
  void run(std::size_t descents, std::uint64_t iterations_so_far);

  [[nodiscard]] const SearchEffort& effort() const { return effort_; }
  [[nodiscard]] const TreePolicy& tree_policy() const { return tree_policy_; }
  [[nodiscard]] const eval::Rewards& rewards() const { return evaluator_.rewards(); }
  [[nodiscard]] Arena& arena() { return arena_; }

 protected:
  static constexpr std::uint32_t none = ~std::uint32_t{0};

  // One arm that a descent took.
  struct Step {
    Node* node;
    RoleArms* side;
    Pick pick;
    std::uint32_t previous;
  };
  struct Descent {
    std::uint32_t last_step = none;
    std::uint32_t depth = 0;
    std::uint32_t first_arm = 0;  // the searcher's at the root, if it had a choice
    std::uint32_t start = none;   // of its playouts, unless its line has ended
  };

  // Takes every descent to its leaf, and gives to `play_from` those whose lines go on.
  virtual void descend() = 0;
  virtual void after_playouts() {}
  // Completes the rewards, which are given if the descent had playouts.
  virtual void conclude(std::size_t descent, std::span<float> rewards) = 0;
  // With the node's lock. It may change the rewards that go on up, or return false if they tell nothing
  // there.
  virtual bool after_credit(const Step& /*step*/, std::span<float> /*rewards*/) { return true; }

  // With the node's lock, once the tree policy has taken the arm.
  void add_step(Descent& descent, Node& node, RoleArms& side, Pick pick) {
    steps_.push_back({&node, &side, pick, descent.last_step});
    descent.last_step = static_cast<std::uint32_t>(steps_.size() - 1);
    if (descent.depth == 0 && side.role == role_) descent.first_arm = pick.arm;
  }
  void play_from(Descent& descent, const State& leaf) {
    descent.start = static_cast<std::uint32_t>(starts_.size());
    starts_.push_back(&leaf);
  }
  void begin_batch(std::size_t descents);
  void play_out();
  // `steps_to_end` counts from the leaf, if the descent had no playouts.
  void note_nearness(const Descent& descent, std::size_t steps_to_end);

  const Game& game_;
  Role role_;
  const MctsSettings& settings_;
  Tree& tree_;
  Arena& arena_;
  Random random_;
  std::unique_ptr<StateMachine> machine_;
  eval::RolloutEvaluator evaluator_;
  TreePolicy tree_policy_;
  Expander expander_;
  SearchEffort effort_;
  std::vector<Descent> descents_;
  std::vector<Step> steps_;

 private:
  void back_up(std::size_t descent);
  void withdraw();

  std::vector<const State*> starts_;
  std::vector<double> values_;  // of those
  std::vector<float> reward_;   // of one iteration, for each role
};

}  // namespace ludex::mcts
