#pragma once

#include "interpreter/symmetry/symmetries.h"
#include "interpreter/tactics/tactics.h"
#include "search/per_game.h"

// What searches may know of a game from its rules. The first call works it out, so an agent makes it when it
// is made.
namespace ludex {

inline const Symmetries& symmetries_of(const Game& game) {
  static PerGame<Symmetries> known;
  return known.get(game, std::string(game.engine()), [&] { return Symmetries(game); });
}

inline const Tactics& tactics_of(const Game& game) {
  static PerGame<Tactics> known;
  return known.get(game, std::string(game.engine()), [&] { return Tactics(game); });
}

}  // namespace ludex
