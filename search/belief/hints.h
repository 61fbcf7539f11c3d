#pragma once

#include <unordered_map>
#include <unordered_set>
#include <vector>

#include "search/belief/world.h"

namespace ludex::belief {

// Guesses which moves some percepts are about, by the terms that they share: a card that is shown was most
// likely dealt by a move that names it. It only guides draws, whose weights then make up for it.
class Hints {
 public:
  explicit Hints(const TermStore& terms) : terms_(terms) {}

  // Its percepts, and the role's own move.
  void add(const Sighting& sighting);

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

 private:
  void note(Term term);
  // Sets the odds of the moves leant to, and the rest to 0. Returns the correction for each of those moves.
  double weigh(const Choices& choices, Lean lean);

  const TermStore& terms_;
  std::unordered_set<Term> mentioned_;
  std::unordered_map<Term, std::size_t> affinities_;
  std::vector<double> odds_;
};

}  // namespace ludex::belief
