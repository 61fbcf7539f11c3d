#pragma once

#include "base/progress.h"
#include "learn/prior/list_trials.h"
#include "search/prior/prior.h"

namespace ludex::learn {

struct PipelinePlan {
  std::size_t lists = 10'000;  // to try, in all the generations
  std::size_t archetypes = 8;  // fewer, if there are few lists
  TrialsPlan trials = {};
};

struct Harvest {
  std::vector<prior::Counts> lists;
  std::vector<std::vector<double>> archetypes;  // the mean counts of each one's last parents
  std::size_t generations = 0;
  // Against the reference, in games that had no part in choosing them.
  double mean_goal_of_the_first = 0;  // generation, which is random
  double mean_goal = 0;
};

// Breeds lists in several populations that play one another, starting from the sampler's. A list loses
// fitness for being like an earlier population, so each finds an archetype of its own. Returns `count` of the
// latest good lists, which may be at most the plan's number.
Harvest breed_lists(const Game& game, prior::ListSampler& sampler, const std::vector<Role>& seats,
                    const Setup& reference, const PipelinePlan& plan, std::size_t count, Random& random,
                    const Progress& progress);

}  // namespace ludex::learn
