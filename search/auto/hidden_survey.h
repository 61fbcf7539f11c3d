#pragma once

#include <optional>

#include "interpreter/game.h"

namespace ludex::automatic {

// What some random games show of a game with hidden information.
struct HiddenSurvey {
  // About how many ways there are to play it through, if it is a constant-sum duel and they are few.
  std::optional<double> histories_of_a_small_duel;
  // Whenever a player had to choose, its percepts had told it the whole state.
  bool hides_nothing = false;
};

HiddenSurvey survey_hidden(const Game& game);

}  // namespace ludex::automatic
