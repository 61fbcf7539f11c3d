#pragma once

#include <string>
#include <vector>

#include "interpreter/circuit/query_circuits.h"
#include "interpreter/circuit/steps/move_table.h"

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
    std::vector<MoveTable> tables;
  };
  // Each `first` is followed by a slot for each move, or in the last by RolloutPolicy::odds_bits of them.
  struct PolicyRole {
    Slot has_choice = 0;  // written only for chance
    Slot replied = 0;
    Slot first_legal = 0;
    Slot first_candidate = 0;
    Slot first_played = 0;  // set where the move has been made, until the host clears it
    Slot first_odds_bit = 0;
  };

  std::vector<Step> steps;  // for each phase
  SlotRange carried;        // values that belong to the state as the fluents do
  Slot first_kept = 0;
  // Set while a lane's game goes on. A pass that finds the game over clears it, and keeps what scoring needs.
  Slot active = 0;
  Slot turned_cold = 0;            // for hot kernels
  Slot any_alarm = 0;              // written in scoring
  std::vector<Alarm> step_alarms;  // they stay set
  std::vector<Alarm> score_alarms;
  std::vector<NumberSlots> goals;  // for each role
  // For each role, the distinct bits of its goal, with what each is worth. Most games have two or three.
  std::vector<std::vector<std::pair<Slot, std::uint64_t>>> goal_parts;
  std::vector<NumberSlots> scores;
  std::size_t score_operations = 0;
  std::vector<PolicyRole> steered;
  SlotRange coins;  // for the host's own draws, if steered
  Slot slots = 0;

  // Of the steps of all phases.
  [[nodiscard]] std::size_t step_operations() const {
    std::size_t operations = 0;
    for (const Step& step : steps) operations += step.operations;
    return operations;
  }
};

}  // namespace ludex::circuit
