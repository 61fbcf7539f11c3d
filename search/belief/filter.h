#pragma once

#include "search/belief/hints.h"
#include "search/belief/stepper.h"

namespace ludex::belief {

// Carries worlds through one step. The worlds that come out are weighted, and not yet merged.
class Filter {
 public:
  Filter(Stepper& stepper, Random& random) : stepper_(stepper), random_(random) {}

  // How many joint moves the worlds have in all.
  [[nodiscard]] double ways_on(const Worlds& worlds, const Sighting& seen) const;
  [[nodiscard]] double ways_on(const Moment& moment, const Sighting& seen) const;
  // Tries every one of those.
  Worlds by_enumeration(const Worlds& worlds, const Sighting& seen);
  // Tries random ones, until it has about `wanted` or has tried many times as many.
  Worlds by_sampling(const Worlds& worlds, const Sighting& seen, std::size_t wanted);
  // By one try in each, with the moves that the percepts mention most.
  bool any_fits(const Worlds& worlds, const Sighting& seen);
  // The worlds whose steps have failed, weighted by how nearly they gave the right percepts.
  [[nodiscard]] Worlds near_misses() const;
  void forget_misses() { misses_.clear(); }

 private:
  void try_hinted_moves(const World& world, const Sighting& seen, Hints& hints);
  void try_other_moves(const World& world, const Sighting& seen, Hints& hints);
  void run_attempts(Worlds& reached);

  Stepper& stepper_;
  Random& random_;
  std::vector<Stepper::Attempt> attempts_;
  std::vector<double> weights_;                                // for each attempt
  std::vector<std::pair<MomentPointer, std::size_t>> misses_;  // with the percepts that they matched
};

}  // namespace ludex::belief
