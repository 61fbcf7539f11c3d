#pragma once

#include "search/belief/sites.h"

namespace ludex::belief {

// Makes a sample more varied and keeps its distribution, by a step of Metropolis-Hastings in each particle.
// That is the move of resample-move (Gilks and Berzuini, "Following a moving target", 2001). A proposal
// changes one hidden move or set-up, and replays the rest.
class Rejuvenator {
 public:
  Rejuvenator(Stepper& stepper, Replayer& replayer, std::shared_ptr<Hints> all_seen, Random& random)
      : stepper_(stepper), replayer_(replayer), all_seen_(std::move(all_seen)), random_(random) {}

  // What was done before a cancellation is kept.
  void rejuvenate(Particles& particles, std::span<const Observation> seen, Sites sites, bool with_setups);

 private:
  // Of a set-up, or of a move at any site, at a loose one or at an unspent one.
  enum class Change : std::uint8_t { setup, any, loose, unspent };

  Change pick_a_change(bool with_setups);
  // For each site in reach, the probability that such a change is made there.
  std::vector<double> shares_of(Change change, const Path& path);
  Revision begin(const Particle& particle, Change change);
  bool accepts(const Revision& revision, Change change);

  Stepper& stepper_;
  Replayer& replayer_;
  std::shared_ptr<Hints> all_seen_;
  Random& random_;
  std::size_t rounds_ = 0;
  Sites sites_;
  Sites in_reach_;  // the last of those
};

}  // namespace ludex::belief
