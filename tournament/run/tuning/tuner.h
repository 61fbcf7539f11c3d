#pragma once

#include "base/statistics/estimate.h"
#include "tournament/run/run.h"
#include "tournament/spec/variation.h"

// Searches for an agent's best options, and then tries the winner on matches that played no part in that.
namespace ludex::tournament {

// Reads NAME=VALUES, or the NAME of a flag or a choice, which then takes all its values. Throws UsageError.
Variation variation_of(const AgentSpec& agent, const std::string& text);

struct TuningPlan {
  ReadyAgent agent;
  std::vector<Variation> space;
  std::optional<ReadyAgent> opponent;  // by default the agent, untuned
  std::vector<std::pair<std::string, ReadyGame>> games;
  // Both are rounded up to whole rounds of all the games.
  std::uint64_t searching_matches = 0;
  std::uint64_t confirming_matches = 0;
  std::uint64_t seed = 0;
};

// Scores lie from 0 to 1. They are against the opponent, or in a game for one they are the goal.
struct Tuning {
  std::string best;  // as an agent is written
  Properties options;
  std::uint64_t points_tried = 0;
  std::uint64_t searching_matches = 0;
  // During the search, for each option and then each value.
  std::vector<std::vector<statistics::Tally>> scores_by_value;

  // On fresh matches.
  std::uint64_t confirming_matches = 0;
  statistics::Estimate score;
  std::optional<statistics::Estimate> untuned_score;  // nothing where that would be against itself
  statistics::Estimate gain;
};

// Throws InputError if an agent cannot play, or the rules are at fault.
Tuning tune(const TuningPlan& plan, const RunOptions& options);

}  // namespace ludex::tournament
