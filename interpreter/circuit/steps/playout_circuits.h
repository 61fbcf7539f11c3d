#pragma once

#include <optional>
#include <vector>

#include "interpreter/circuit/passes/phases.h"
#include "interpreter/circuit/steps/playout_layout.h"
#include "interpreter/circuit/steps/rollout_policy.h"

namespace ludex::circuit {

// Circuits that play random games.
struct PlayoutCircuits {
  PlayoutLayout layout;
  // Works out the carried values of a state that comes from outside.
  KernelCircuit enter;
  // For each phase, if steered: see whether the game is over, and list the candidate moves. The host may then
  // narrow them further.
  std::vector<KernelCircuit> options;
  // For each phase: draw the moves and make them. A fluent that is certain in the next phase is not written.
  std::vector<KernelCircuit> steps;
  // The goals of the lanes that have finished. It runs only now and then, since goals can be costly.
  KernelCircuit score;
};

// The players draw uniformly. `step` is the game's logic_of_a_step.
PlayoutCircuits build_plain_playouts(const GroundGame& game, const GameTraits& traits,
                                     const std::vector<Phase>& phases, const Netlist& step,
                                     const Optimiser& optimiser);

PlayoutCircuits build_policy_playouts(const GroundGame& game, const GameTraits& traits,
                                      const std::vector<Phase>& phases, const RolloutPolicy& policy,
                                      const PlayoutLayout& plain, const Optimiser& optimiser);

}  // namespace ludex::circuit
