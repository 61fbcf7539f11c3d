#pragma once

#include <optional>
#include <string>
#include <vector>

#include "interpreter/circuit/outcome_bits.h"
#include "interpreter/circuit/phases.h"
#include "interpreter/circuit/query_circuits.h"
#include "interpreter/circuit/steering.h"

namespace ludex::circuit {

// A slot that is set in the lanes where the rules turn out to be ill formed.
struct Alarm {
  Slot slot;
  std::string message;
};

// The state is in the first slots, as for queries.
struct PlayoutLayout {
  struct Step {
    SlotRange random;  // to be filled before each pass
    std::size_t operations = 0;
    std::vector<std::vector<Slot>> possible_moves;  // for each role, the numbers of its moves in this phase
  };
  // Each `first` is followed by a slot for each move, or in the last by Steering::odds_bits of them.
  struct SteeredRole {
    Slot has_choice = 0;  // written only for chance
    Slot replied = 0;
    Slot first_legal = 0;
    Slot first_candidate = 0;  // the step leaves the chosen move here
    Slot first_odds_bit = 0;
  };

  std::vector<Step> steps;  // for each phase
  // Set while a lane's game goes on. A pass that finds the game over clears it, and keeps what scoring needs.
  Slot active = 0;
  std::vector<Alarm> step_alarms;  // they stay set
  std::vector<Alarm> score_alarms;
  std::vector<NumberSlots> goals;  // for each role
  std::vector<NumberSlots> scores;
  std::size_t score_operations = 0;
  std::vector<SteeredRole> steered;
  SlotRange coins;  // for the host's own draws, if steered
  Slot slots = 0;
};

// Circuits that play random games.
struct PlayoutCircuits {
  PlayoutLayout layout;
  // For each phase, if steered: see whether the game is over, and list the candidate moves. The host may then
  // narrow them further.
  std::vector<KernelCircuit> options;
  // For each phase: draw the moves and make them. A fluent that is certain in the next phase is not written.
  std::vector<KernelCircuit> steps;
  // The goals of the lanes that have finished. It runs only now and then, since goals can be costly.
  KernelCircuit score;
};

// Without steering, the players draw uniformly.
PlayoutCircuits build_playout_circuits(const GroundGame& game, const GameTraits& traits,
                                       const std::vector<Phase>& phases,
                                       const std::optional<Steering>& steering, WorkMeter& meter);

}  // namespace ludex::circuit
