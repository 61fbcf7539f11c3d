#pragma once

#include <string>
#include <vector>

#include "interpreter/circuit/phases.h"
#include "interpreter/circuit/query_circuits.h"
#include "interpreter/game.h"

namespace ludex::circuit {

inline constexpr Slot goal_bits = 7;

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
  };

  std::vector<Phase> phases;
  std::vector<Step> steps;  // for each phase
  // Set while a lane's game goes on. A pass that finds the game over clears it, and keeps what scoring needs.
  Slot active = 0;
  std::vector<Alarm> step_alarms;  // they stay set
  std::vector<Alarm> score_alarms;
  Slot first_goal_bit = 0;  // then goal_bits slots for each role
  std::size_t score_operations = 0;
  Slot slots = 0;
};

// Circuits that play uniformly random games.
struct PlayoutCircuits {
  PlayoutLayout layout;
  // For each phase: draw the moves and make them. A fluent that is certain in the next phase is not written.
  std::vector<KernelCircuit> steps;
  // The goals of the lanes that have finished. It runs only now and then, since goals can be costly.
  KernelCircuit score;
};

PlayoutCircuits build_playout_circuits(const GroundGame& game, const GameTraits& traits, WorkMeter& meter);

}  // namespace ludex::circuit
