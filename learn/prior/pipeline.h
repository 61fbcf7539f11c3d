#pragma once

#include <string>

#include "base/progress.h"
#include "match/setups.h"
#include "search/prior/prior.h"

namespace ludex::learn {

struct PipelinePlan {
  std::size_t lists = 10'000;
  std::size_t games = 128;  // for each list
  std::string policy = {};  // uniform, advice or mast; by default the advice if there is any, and else mast
  std::size_t threads = 1;
};

struct RatedList {
  prior::Counts counts;
  double mean_goal = 0;
};

// Draws lists from the sampler, and plays each against the reference lists, from every one of `seats` that
// allows it, with the playout policy moving for all. The best comes first.
std::vector<RatedList> rate_lists(const Game& game, prior::ListSampler& sampler,
                                  const std::vector<Role>& seats, const Setup& reference,
                                  const PipelinePlan& plan, Random& random, const Progress& progress);

}  // namespace ludex::learn
