#pragma once

#include <absl/container/flat_hash_map.h>
#include <absl/container/flat_hash_set.h>

#include "interpreter/state.h"

namespace ludex::belief {

// Guesses which moves some percepts are about, by the parts that they share: a card that is shown was most
// likely played by a move that has it. It only guides draws, whose weights then make up for it.
class Hints {
 public:
  Hints(const TermStore& terms, std::span<const Term> percepts);

  // Whether it is one of the percepts, or inside one.
  [[nodiscard]] bool mentions(Term term) const { return mentioned_.contains(term); }
  // Finds the moves that are most like the percepts, and returns their probability.
  double narrow(const Choices& all, Choices& likeliest);
  // How unlike these other percepts are. It is 0 only for the same ones.
  std::size_t distance_to(std::span<const Term> others);

 private:
  // Counts a term's features: its symbols, and each pair of neighbours among them.
  struct Likeness {
    std::size_t shared = 0;
    std::size_t foreign = 0;
  };

  void mention(Term term);
  Likeness likeness_of(Term term);

  const TermStore& terms_;
  std::vector<Term> percepts_;
  absl::flat_hash_set<Term> mentioned_;
  absl::flat_hash_set<std::pair<Term, Term>> features_;
  absl::flat_hash_map<Term, Likeness> likenesses_;
};

}  // namespace ludex::belief
