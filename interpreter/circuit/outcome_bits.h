#pragma once

#include "interpreter/circuit/ground_game.h"

// Turns a role's goals, of which one should hold, into a binary number.
namespace ludex::circuit {

inline constexpr Slot goal_bits = 7;

struct GoalBits {
  Signals bits;
  Signal none;
  Signal several;
  Signal invalid;
};
GoalBits encode_goal(Circuit& circuit, const Outcomes& goals, const TermStore& terms);

}  // namespace ludex::circuit
