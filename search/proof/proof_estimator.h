#pragma once

#include <vector>

#include "interpreter/tactics/scout.h"
#include "search/proof/proof_table.h"

namespace ludex::proof {

// About how hard it is to beat the mover, from 1 up: the more replies it has the harder, and a threat leaves
// it few.
std::uint32_t resistance_of(const Outlook& outlook);

// Gives a new node its numbers. They start from the replies and threats, and lean to the side that is likely
// to win. That is told by logistic regression on the facts, which learns from each node that the search
// decides. So it finds what matters in this very endgame, such as who holds some corner.
class ProofEstimator {
 public:
  // The logarithm of the odds that the prover wins, in fixed point so that it is the same on every processor.
  using Odds = std::int64_t;
  static constexpr int doubling = 1 << 14;

  // Without a vocabulary it learns nothing.
  explicit ProofEstimator(const Vocabulary* vocabulary);

  [[nodiscard]] Odds odds_of(const State& state) const;
  // Quicker, for a state that differs little from its parent.
  [[nodiscard]] Odds odds_of(const State& state, const State& parent, Odds parents) const;
  // `side` is the mover's, as in ProofNumbers.
  [[nodiscard]] ProofNumbers numbers_for(const Outlook& outlook, std::size_t side, Odds odds) const;

  void learn(const State& state, bool is_proved);

 private:
  [[nodiscard]] Odds weight_of(std::size_t word, Word bits) const;

  std::vector<Odds> weights_;  // for each fact
};

}  // namespace ludex::proof
