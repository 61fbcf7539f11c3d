#pragma once

#include "interpreter/game.h"

namespace ludex {

// The numbers that programs outside Ludex go by. Both lists are in the order of moves, and have no gaps.
struct GameNumbers {
  // Nothing on the relational engine.
  static std::optional<GameNumbers> of(const Game& game);

  Numbering actions;  // every move that some player may ever make
  Numbering facts;
};

// For a game that has none. `cause` is as in Compiled::fallback_reason.
InputError lack_of_numbers(const std::string& cause);

}  // namespace ludex
