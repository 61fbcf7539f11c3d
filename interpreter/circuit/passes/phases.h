#pragma once

#include <optional>
#include <vector>

#include "interpreter/circuit/ground_game.h"
#include "interpreter/circuit/passes/optimiser.h"
#include "interpreter/game.h"

namespace ludex::circuit {

// What is certain at every step whose number leaves a given remainder, such as whose turn it is.
struct Phase {
  // For each input slot, fluents and moves alike, its value if that is certain.
  std::vector<std::optional<bool>> known;
  // For each fluent, whether the step is certain to leave it as it is.
  std::vector<bool> unchanged;

  // The inputs of a circuit that has what is certain folded in.
  [[nodiscard]] Rewriter::InputMap inputs_in(Circuit& circuit) const;
};

inline constexpr std::size_t longest_period = 10;

// Its outputs are the next value of each fluent, then whether each move is legal: one for each input slot.
Netlist logic_of_a_step(const GroundGame& game, const Optimiser& optimiser);

// The cycle of phases that leaves the least to compute. The initial state fits the first, and the successors
// of a state that fits one fit the next. A game with no regular turns has a single phase.
std::vector<Phase> find_phases(const GroundGame& game, const Netlist& step, const GameTraits& traits,
                               const Optimiser& optimiser);

}  // namespace ludex::circuit
