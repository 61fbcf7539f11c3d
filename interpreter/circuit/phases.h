#pragma once

#include <optional>
#include <vector>

#include "interpreter/circuit/ground_game.h"
#include "interpreter/game.h"

namespace ludex::circuit {

// What is certain at every step whose number leaves a given remainder, such as whose turn it is.
struct Phase {
  // For each input slot, fluents and moves alike, its value if that is certain.
  std::vector<std::optional<bool>> known;
};

inline constexpr std::size_t longest_period = 10;

// The cycle of phases that leaves the least to compute. The initial state fits the first, and the successors
// of a state that fits one fit the next. A game with no regular turns has a single phase.
std::vector<Phase> find_phases(const GroundGame& game, const GameTraits& traits, WorkMeter& meter);

}  // namespace ludex::circuit
