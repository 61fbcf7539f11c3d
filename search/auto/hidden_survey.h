#pragma once

#include "interpreter/game.h"

namespace ludex::automatic {

// What some random games show of a game with hidden information.
struct HiddenSurvey {
  // Whenever a player had to choose, its percepts had told it the whole state.
  bool hides_nothing = false;
};

HiddenSurvey survey_hidden(const Game& game);

}  // namespace ludex::automatic
