#pragma once

#include <vector>

#include "search/agent.h"
#include "search/proof/proof_estimator.h"
#include "search/proof/search_aids.h"
#include "search/proof/sum_check.h"

namespace ludex::proof {

// What a search has shown of one goal.
struct GoalProof {
  bool is_reached = false;  // against any play by the others; or else they can prevent it
  std::size_t steps = 0;    // that the proof takes, which need not be the fewest
  int bound = 0;            // the prover gets at least this goal if it is reached, and otherwise at most
};

// Depth-first proof-number search (Nagai, 2002), with the 1 + epsilon trick (Pawlewicz and Lew, 2007). A new
// node's numbers come from a ProofEstimator, so the lines with the fewest replies are tried first.
// All other roles are one side. It serves games without chance in which roles move one at a time, and in
// which no state comes again.
class ProofSearch {
 public:
  // The game is not of that kind. What has been proved still holds.
  struct Unsuitable {};

  // It notes every end of the game that it meets in `sums`. Searches for one prover may share a table, and
  // those with other `variant`s try the moves in other orders.
  ProofSearch(StateMachine& machine, Role prover, ProofTable& table, const SearchAids& aids, GoalSums& sums,
              std::uint64_t variant = 0);

  // An iteration is a state made.
  void start(const Budget& budget);
  [[nodiscard]] std::uint64_t nodes() const { return nodes_; }

  // Whether the prover can get at least this goal. Throws Cancelled or Unsuitable.
  GoalProof decide(const State& state, int goal);
  // After `decide`, for each joint move of that state, in the order of its one mover's moves.
  [[nodiscard]] std::vector<std::optional<GoalProof>> verdicts_after_moves() const;

 private:
  static constexpr float much_work = 200;

  struct Child {
    ProofNumbers numbers = {};
    std::uint64_t key = 0;
    bool is_seen = false;  // or else its numbers came from the table, and it has no outlook yet
    ProofEstimator::Odds odds = 0;
    std::uint64_t odds_time = 0;  // in nodes, or 0 if it has no odds
    State state;
    Outlook outlook;
  };
  struct Expansion {
    std::vector<Child> children;  // it never shrinks, so that their memory is used again
    std::size_t count = 0;
    std::vector<Move> moves;
    JointMove joint;
    float usual_work = much_work;  // of deciding a node at this ply, in a moving average
  };

  void search(Child& node, std::size_t ply, ProofNumbers limits);
  void search_by_numbers(Child& node, std::size_t ply, ProofNumbers limits);
  bool settles_quickly(Child& node, std::size_t ply, std::uint64_t limit);
  void open(Child& node, Expansion& below, bool is_root);
  void make_children(Child& node, Expansion& below, bool is_root);
  void number_children(const Child& node, Expansion& below, bool is_root);
  [[nodiscard]] ProofEstimator::Odds whim_about(std::uint64_t key) const;
  void look_at(Child& node);
  [[nodiscard]] std::size_t side_of(const Outlook& outlook) const { return outlook.mover == prover_ ? 0 : 1; }
  std::optional<ProofNumbers> decided_at_a_glance(const Child& node);
  ProofNumbers decided_by(const StateInfo& ending, std::uint32_t steps);
  static ProofNumbers decided_by(std::span<const Child> children, std::size_t side);
  [[nodiscard]] std::optional<ProofNumbers> recall(std::uint64_t key) const;
  [[nodiscard]] std::uint64_t key_of(const State& state) const { return aids_.key_of(state).hash ^ salt_; }

  StateMachine& machine_;
  Role prover_;
  ProofTable& table_;
  const SearchAids& aids_;
  Scout scout_;
  ProofEstimator estimator_;
  GoalSums& sums_;
  std::uint64_t variant_;

  Budget budget_;
  std::uint64_t nodes_ = 0;
  std::uint64_t next_check_ = 0;
  int goal_ = no_goal;
  std::optional<int> earlier_goal_;
  std::uint64_t salt_ = 0;  // each goal has numbers of its own
  std::vector<Expansion> line_;
  std::vector<std::uint64_t> keys_on_line_;
};

}  // namespace ludex::proof
