#pragma once

#include <optional>

#include "interpreter/game.h"

namespace ludex::automatic {

// A game for two that looks constant-sum, and has few enough histories to solve.
struct SmallDuel {
  double histories = 0;       // about how many ways there are to play it through
  double goal_deviation = 0;  // the standard deviation of a player's goal in random play
};

// What some random games show of a game with hidden information.
struct HiddenSurvey {
  std::optional<SmallDuel> small_duel;
  // Whenever a player had to choose, its percepts had told it the whole state.
  bool hides_nothing = false;
};

HiddenSurvey survey_hidden(const Game& game);

}  // namespace ludex::automatic
