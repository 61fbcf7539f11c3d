#pragma once

#include <deque>
#include <vector>

#include "search/agent.h"
#include "search/proof/proof_table.h"
#include "search/proof/sum_check.h"

namespace ludex::proof {

// What a search has shown of one goal.
struct GoalProof {
  bool is_reached = false;  // against any play by the others; or else they can prevent it
  std::size_t steps = 0;    // that the proof takes, which need not be the fewest
};

// Depth-first proof-number search (Nagai, 2002), with the 1 + epsilon trick (Pawlewicz and Lew, 2007). A new
// node's numbers come from its mover's choice of moves, so the lines with the fewest replies are tried first.
// All other roles are one side. It serves games without chance in which roles move one at a time, and in
// which no state comes again.
class ProofSearch {
 public:
  // The game is not of that kind. What has been proved still holds.
  struct Unsuitable {};

  // It notes every end of the game that it meets in `sums`.
  ProofSearch(StateMachine& machine, Role prover, std::size_t table_bytes, GoalSums& sums);

  // An iteration is a state made.
  void start(const Budget& budget);
  [[nodiscard]] std::uint64_t nodes() const { return nodes_; }

  // Whether the prover can get at least this goal. Throws Cancelled or Unsuitable.
  GoalProof decide(const State& state, int goal);
  // After `decide`, for each joint move of that state, in the order of its one mover's moves.
  [[nodiscard]] std::vector<std::optional<GoalProof>> verdicts_after_moves() const;

 private:
  struct Child {
    State state;
    std::uint64_t key = 0;
    ProofNumbers numbers = {};
  };
  struct Expansion {
    StateInfo position;
    std::size_t side = 0;         // of the mover, as in ProofNumbers
    std::vector<Child> children;  // it never shrinks, so that their memory is used again
    std::size_t count = 0;
  };

  ProofNumbers search(const State& state, std::uint64_t key, std::size_t ply, ProofNumbers limits);
  void expand(const State& state, Expansion& node);
  [[nodiscard]] Role mover_of(const StateInfo& position) const;
  ProofNumbers first_guess(const StateInfo& position);
  [[nodiscard]] std::uint64_t key_of(const State& state) const {
    return state.repeatable_hash(terms_) ^ salt_;
  }

  StateMachine& machine_;
  const TermStore& terms_;
  Role prover_;
  ProofTable table_;
  GoalSums& sums_;

  Budget budget_;
  std::uint64_t nodes_ = 0;
  std::uint64_t next_check_ = 0;
  int goal_ = 0;
  std::uint64_t salt_ = 0;  // each goal has numbers of its own
  std::deque<Expansion> line_;
  std::vector<std::uint64_t> keys_on_line_;
  JointMove moves_;
  StateInfo position_;
};

}  // namespace ludex::proof
