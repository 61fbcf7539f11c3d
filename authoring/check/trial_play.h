#pragma once

#include <memory>
#include <optional>
#include <vector>

#include "authoring/check/finding.h"
#include "base/progress.h"
#include "gdl/program.h"
#include "interpreter/game.h"

namespace ludex::check {

struct CheckPlan {
  static constexpr std::uint64_t usual_matches = 2000;
  static constexpr std::uint64_t usual_work = 60'000'000;

  std::uint64_t matches = usual_matches;
  // Roughly how much to spend on playing before stopping short. It is not a time, so that a seed gives the
  // same report on every machine.
  std::optional<std::uint64_t> work = usual_work;
  std::uint64_t seed = 0;
  Setups setups = {};
  bool costs = false;  // name the costliest sentences even of a game that is fast
};

struct CheckReport {
  std::vector<Finding> findings;
  std::uint64_t matches = 0;  // those played to the end or to a fault
  bool out_of_work = false;
  std::shared_ptr<const Game> game;  // null if it could not be started
};

// Plays random matches, to find what only play can show of the rules.
CheckReport play(const std::shared_ptr<const gdl::Program>& program, const CheckPlan& plan,
                 const Progress& progress = ignore_progress);

}  // namespace ludex::check
