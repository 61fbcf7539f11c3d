#pragma once

#include <absl/container/flat_hash_map.h>
#include <absl/container/flat_hash_set.h>

#include <vector>

#include "search/belief/particle.h"

namespace ludex::belief {

// Guesses which moves some percepts are about, by the terms that they share: a card that is shown was most
// likely dealt by a move that names it. It only guides draws, whose weights then make up for it.
class Hints {
 public:
  explicit Hints(const TermStore& terms) : terms_(terms) {}

  // Its percepts, and the role's own move.
  void add(const Observation& observation);
  void add(std::span<const Term> terms);

  [[nodiscard]] bool mentions(Term term) const { return mentioned_.contains(term); }
  // How many of the term's parts, itself included, the percepts have.
  std::size_t affinity(Term term);

  struct Draw {
    std::size_t index;
    double correction;  // the move's own probability, over that of this draw
  };
  enum class Lean : bool { to_least_mentioned, to_most_mentioned };
  // Mostly among the moves with the lowest or the highest affinity.
  Draw draw(const Choices& choices, Lean lean, Random& random);
  // The correction that a draw of this move would have. It is at most 1 for those that draws lean to.
  double correction(const Choices& choices, Lean lean, std::size_t index);

  struct Share {
    std::size_t index;
    double probability;  // of all the moves that it was drawn from
  };
  // Only among the most mentioned moves.
  Share draw_most_mentioned(const Choices& choices, Random& random);
  bool is_most_mentioned(const Choices& choices, std::size_t index);

 private:
  void note(Term term);
  // Sets the odds of the moves leant to, and the rest to 0. Returns the probability of those moves.
  double weigh(const Choices& choices, Lean lean);

  const TermStore& terms_;
  absl::flat_hash_set<Term> mentioned_;
  absl::flat_hash_map<Term, std::size_t> affinities_;
  std::vector<double> odds_;
};

}  // namespace ludex::belief
