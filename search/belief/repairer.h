#pragma once

#include "search/belief/filter.h"
#include "search/belief/sites.h"

namespace ludex::belief {

// Looks for a history that fits the next observation, when none of a sample does. It aims its revisions by
// what that observation mentions, and takes every one that agrees with the past.
class Repairer {
 public:
  Repairer(Stepper& stepper, Filter& filter, Replayer& replayer, std::shared_ptr<Hints> all_seen,
           Random& random)
      : stepper_(stepper),
        filter_(filter),
        replayer_(replayer),
        all_seen_(std::move(all_seen)),
        random_(random) {}

  // It stops when a particle seems to fit, or when each has been revised. `ahead` starts with the next
  // observation. A later call for the same step takes up the revisions that were under way, so even one that
  // is longer than a move's time comes to an end.
  void repair(Particles& particles, std::span<const Observation> past, std::span<const Observation> ahead,
              Sites sites, bool with_setups);

 private:
  Revision begin(const Particle& particle, const Observation& next, Sites sites, bool with_setups);
  [[nodiscard]] std::shared_ptr<Hints> moves_instead(const HistoryNode& now, const Observation& next) const;
  std::optional<Revision> go_on_from(const Revision& failed, std::span<const Observation> past, Sites sites);
  bool trade(Revision& revision, const Hints& blockers, Sites sites);
  void change_move(Revision& revision, const std::shared_ptr<Hints>& blockers, Sites sites);
  void change_setup(Revision& revision, Sites sites);
  void follow_a_leader(Particles& particles, Particle& particle, const Observation& next);

  Stepper& stepper_;
  Filter& filter_;
  Replayer& replayer_;
  std::shared_ptr<Hints> all_seen_;
  Random& random_;
  std::vector<Revision> revisions_;    // one for each particle
  std::shared_ptr<Hints> wanted_;      // what the next observation mentions
  std::shared_ptr<Hints> spoken_for_;  // what any mentions, even those still ahead
};

}  // namespace ludex::belief
