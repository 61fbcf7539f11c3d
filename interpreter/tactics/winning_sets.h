#pragma once

#include <vector>

#include "interpreter/circuit/ground_game.h"
#include "interpreter/game.h"

namespace ludex::tactics {

struct FactLiteral {
  circuit::Slot fluent = 0;
  bool absent = false;

  friend auto operator<=>(const FactLiteral&, const FactLiteral&) = default;
};

// Sets of facts, such as the lines of a board, that are proved to end the game with one role's highest goal.
// In a set of several, no legal step undoes any, so a move that adds the last one wins.
struct WinningSets {
  std::vector<std::vector<FactLiteral>> sets;
  std::vector<int> goals;  // of that ending, for each role
};

// For each role. They need not be all its ways to win.
std::vector<WinningSets> find_winning_sets(const Game& game, const circuit::GroundGame& rules,
                                           WorkMeter& meter);

}  // namespace ludex::tactics
