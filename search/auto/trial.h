#pragma once

#include "search/agent_spec.h"

namespace ludex::automatic {

// A quick game that Ludex plays against itself, to compare its searches.
struct QuickGame {
  std::vector<const AgentSpec*> agents;  // for each role; null for chance
  std::optional<Seconds> per_move;
  std::uint64_t iterations = Budget::unlimited;
  std::size_t random_choices = 0;  // with which the players open
  // Trials with the same one have the same opening, and chance makes the same draws.
  std::uint64_t seed = 0;
  const State* start = nullptr;  // with the set-ups; by default the initial state
};

// Returns the goals, or nothing if the game did not end. Throws Cancelled and RuleFault.
std::optional<std::vector<int>> play_trial(const Game& game, const QuickGame& trial, std::size_t most_steps,
                                           const Deadline& deadline);

}  // namespace ludex::automatic
