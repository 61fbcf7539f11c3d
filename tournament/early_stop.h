#pragma once

#include <map>

#include "base/statistics/comparisons.h"
#include "tournament/match_result.h"
#include "tournament/plan.h"

namespace ludex::tournament {

// A match's goals, with the agents numbered as in `agents`.
std::vector<statistics::Placing> placings_of(const MatchResult& result,
                                             const std::vector<std::size_t>& agents);

// The sequential test of a pairing of two agents. Matches may come in any order, but rounds are counted in
// the order of their numbers, so that it stops at the same place however the work was spread.
class EarlyStop {
 public:
  EarlyStop(const Pairing& pairing, const statistics::Hypotheses& hypotheses);

  void add(const MatchResult& result);

  [[nodiscard]] const statistics::SequentialTest& state() const { return test_; }
  [[nodiscard]] bool decided() const { return test_.verdict() != statistics::Verdict::undecided; }

 private:
  struct Round {
    std::size_t matches = 0;
    double score = 0;
    bool is_void = false;
  };

  std::vector<std::size_t> agents_;  // the challenger first
  std::size_t round_size_;
  statistics::SequentialTest test_;
  std::map<std::uint64_t, Round> waiting_;
  std::uint64_t next_round_ = 0;
};

}  // namespace ludex::tournament
