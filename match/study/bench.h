#pragma once

#include <optional>
#include <vector>

#include "base/progress.h"
#include "interpreter/game.h"
#include "match/setups.h"

namespace ludex {

struct BenchPlan {
  Seconds duration{1};
  std::size_t threads = 1;
  std::optional<std::size_t> lanes;  // at most this many games at a time
  std::uint64_t seed = 0;
  Setups setups = {};
};

struct BenchResult {
  Seconds elapsed{};
  std::uint64_t playouts = 0;
  std::uint64_t steps = 0;
  std::vector<std::uint64_t> goal_sums;  // for each role
};

// Plays uniformly random games from the initial state. Every game that starts is finished and counted.
BenchResult bench(const Game& game, const BenchPlan& plan, const Progress& progress = ignore_progress);

}  // namespace ludex
