#pragma once

#include <optional>

#include "base/progress.h"
#include "search/regret/exploitability.h"

namespace ludex {

struct Equilibrium {
  std::size_t information_sets = 0;
  regret::Appraisal by_goal;
  std::optional<regret::Appraisal> by_score;  // if the game keeps one
};

// Trains mccfr, and appraises its strategy. Throws InputError for a game that is too large or has set-ups.
Equilibrium approach_equilibrium(const Game& game, std::uint64_t iterations, std::uint64_t seed,
                                 const Progress& progress = ignore_progress);

}  // namespace ludex
