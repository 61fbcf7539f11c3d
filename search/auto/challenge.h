#pragma once

#include "search/auto/recipes.h"

namespace ludex::automatic {

// Plays quick games between the favourite and each challenger until the deadline. Returns the challenger that
// did best, if it did better than luck explains, and otherwise the favourite.
std::string winner_of_trials(const Game& game, const Recipes& recipes, const Deadline& deadline,
                             Random& random);

}  // namespace ludex::automatic
