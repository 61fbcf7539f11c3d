#pragma once

#include "tournament/report/sums.h"

namespace ludex::report {

// The sums of one game, or of several.
struct Evidence {
  std::vector<const PairingSums*> pairings;
  std::vector<const Meetings*> meetings;
};

Results results_from(const Evidence& evidence, std::size_t agents, std::optional<std::size_t> anchor);
// Both must be rated, and in one pool.
Estimate elo_between(const Evidence& evidence, std::size_t agents, std::size_t agent, std::size_t baseline);
// Of one game. Nothing if no match was played to its end.
std::optional<Design> design_from(const Evidence& evidence, const Results& results, std::size_t agents);

}  // namespace ludex::report
