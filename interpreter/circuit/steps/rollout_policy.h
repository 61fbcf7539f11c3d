#pragma once

#include <vector>

#include "interpreter/circuit/ground_game.h"
#include "interpreter/circuit/passes/optimiser.h"
#include "interpreter/game.h"

namespace ludex::circuit {

// The parts of a PlayoutPlan that take gates.
struct RolloutPolicy {
  bool decisive = false;
  bool advice = false;
  Slot odds_bits = 0;   // of the odds that a plan gives the players' moves
  bool pauses = false;  // between listing the candidates and drawing one, for the host to narrow them
  bool notes_moves = false;

  friend auto operator<=>(const RolloutPolicy&, const RolloutPolicy&) = default;
};

// One role's part in a steered step. All but the last two have an entry for each move.
struct Options {
  Signals legal;
  Signals candidates;
  std::vector<Number> odds;  // never 0
  Signal replied;            // the candidates are replies, whose odds are equal
  Signal has_choice;

  [[nodiscard]] std::vector<Slot> possible_moves() const;
};

// Adds to `circuit`, which extends the game's, the gates that narrow each role's legal moves.
std::vector<Options> find_options(Circuit& circuit, const GroundGame& game, const GameTraits& traits,
                                  const RolloutPolicy& policy, const Optimiser& optimiser);

}  // namespace ludex::circuit
