#pragma once

#include <optional>
#include <vector>

#include "search/agent_spec.h"
#include "search/auto/survey.h"

namespace ludex::automatic {

// The agents that `auto` uses for a game.
struct Recipes {
  std::string favourite;
  // Each differs from it in one thing, which no trait of a game settles.
  std::vector<std::string> challengers;
  // An exact search, if the game might be solved.
  std::optional<std::string> prover;
};

// This builds every kernel that they need, so that making one of them later takes no time.
Recipes recipes_for(const Game& game, const Survey& survey, std::size_t memory_mib);

}  // namespace ludex::automatic
