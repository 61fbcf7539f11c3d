#pragma once

#include <filesystem>
#include <optional>

#include "base/progress.h"
#include "search/regret/exploitability.h"

namespace ludex {

struct Appraisals {
  regret::Appraisal by_goal;
  std::optional<regret::Appraisal> by_score;  // if the game keeps one
};

// Exactly.
Appraisals appraisals_of(const regret::Profile& profile, const regret::GameGraph& graph,
                         const GameTraits& game);

// It stops at the first of these. Without a time or iterations, it takes as many as a large game has room for
// in some seconds.
struct SolvingPlan {
  std::optional<Seconds> time = {};
  std::optional<std::uint64_t> iterations = {};
  std::optional<double> target = {};  // of the exploitability by the goal; by default lower, given either
  std::optional<std::filesystem::path> output = {};
};

struct Equilibrium : Appraisals {
  std::size_t information_sets = 0;
  std::uint64_t iterations = 0;
};

// By discounted CFR. Throws InputError for a game that is too large or has set-ups, and for an output that is
// some other kind of file.
Equilibrium approach_equilibrium(const Game& game, const SolvingPlan& plan,
                                 const Progress& progress = ignore_progress);

}  // namespace ludex
