#pragma once

#include "search/minimax/searcher.h"
#include "search/proof/proof_search.h"

namespace ludex::minimax {

// Finds the value of a tree's root by proof-number search, which answers for one goal at a time.
class RootProver {
 public:
  RootProver(StateMachine& machine, PlyStack& tree, const MinimaxSettings& settings, proof::ProofTable& table,
             std::uint64_t variant);

  // Adds what it proves to `finding`, which has an entry for each of our moves. It leaves at least half of
  // the tree's budget if the leaves could make use of it.
  void prove(RootResult& finding);

 private:
  [[nodiscard]] std::size_t likely_turning_point();
  void find_value(RootResult& finding);
  void value_every_move(RootResult& finding);
  template <class Decide>
  void narrow(Bounds& bounds, std::span<const std::size_t> first, const Decide& decide) const;
  [[nodiscard]] Bounds any_goal() const {
    return {0, top, goals_.front() * per_goal, goals_.back() * per_goal};
  }
  void add(proof::GoalProof verdict, Bounds& bounds) const;

  StateMachine& machine_;
  PlyStack& tree_;
  const MinimaxSettings& settings_;
  proof::ProofSearch search_;
  std::vector<int> goals_;  // that the rules might give us, from the lowest
  bool suits_the_game_;
  std::vector<std::size_t> last_proofs_;  // the goals that settled the last root, if it was settled
};

}  // namespace ludex::minimax
