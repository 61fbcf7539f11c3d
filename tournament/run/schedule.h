#pragma once

#include <deque>

#include "tournament/early_stop.h"
#include "tournament/run/workers.h"
#include "tournament/store/store.h"

namespace ludex::tournament {

// Hands out the matches that a store lacks. It goes round the pairings, so that an unfinished tournament has
// some of each, and its size does not depend on the number of matches.
class Schedule {
 public:
  // Without a store, all are lacking.
  Schedule(const Plan& plan, const Store* store);

  // Nothing once all are handed out.
  std::optional<Batch> next();
  void record(const MatchResult& result);

  [[nodiscard]] std::uint64_t matches_left() const;
  // Of this run's time, as far as the matches so far tell it.
  [[nodiscard]] double share_done() const;

 private:
  struct Queue {
    std::vector<MatchRange> missing;  // the first is last
    std::optional<EarlyStop> stop;
    std::uint64_t unfinished = 0;
    std::uint64_t finished = 0;
    double seconds = 0;  // that those took

    [[nodiscard]] std::uint64_t left() const { return stop && stop->decided() ? 0 : unfinished; }
  };

  std::vector<Queue> queues_;
  std::deque<std::size_t> turns_;
};

}  // namespace ludex::tournament
