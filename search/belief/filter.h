#pragma once

#include "search/belief/hints.h"
#include "search/belief/stepper.h"

namespace ludex::belief {

// Carries particles through one step. The particles that come out are weighted, and not yet merged.
// The bootstrap filter (Gordon, Salmond and Smith, 1993) would propose moves by their own odds, and lose
// nearly every particle when a card is shown. This one also proposes the moves that the percepts mention, and
// corrects the weights.
class Filter {
 public:
  Filter(Stepper& stepper, Random& random) : stepper_(stepper), random_(random) {}

  // How many joint moves the particles have in all.
  [[nodiscard]] double ways_on(const Particles& particles, const Observation& seen) const;
  [[nodiscard]] double ways_on(const HistoryNode& node, const Observation& seen) const;
  // Tries every one of those.
  Particles by_enumeration(const Particles& particles, const Observation& seen);
  // Tries random ones, until it has about `wanted` or has tried many times as many.
  Particles by_sampling(const Particles& particles, const Observation& seen, std::size_t wanted);
  // By one try in each, with the moves that the percepts mention most.
  bool any_fits(const Particles& particles, const Observation& seen);
  // The particles whose steps have failed, weighted by how nearly they gave the right percepts.
  [[nodiscard]] Particles near_misses() const;
  void forget_misses() { misses_.clear(); }

 private:
  void try_hinted_moves(const Particle& particle, const Observation& seen, Hints& hints);
  void try_other_moves(const Particle& particle, const Observation& seen, Hints& hints);
  void run_attempts(Particles& reached);

  Stepper& stepper_;
  Random& random_;
  std::vector<Stepper::Attempt> attempts_;
  std::vector<double> weights_;                                 // for each attempt
  std::vector<std::pair<HistoryPointer, std::size_t>> misses_;  // with the percepts that they matched
};

}  // namespace ludex::belief
