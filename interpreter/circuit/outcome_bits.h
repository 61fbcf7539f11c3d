#pragma once

#include <string>
#include <vector>

#include "interpreter/circuit/ground_game.h"

// Turns terms of which one should hold, such as a role's goals, into binary numbers.
namespace ludex::circuit {

inline constexpr Slot goal_bits = 7;

struct GoalBits {
  Signals bits;
  Signal none;
  Signal several;
  Signal invalid;
};
GoalBits encode_goal(Circuit& circuit, const Outcomes& goals, const TermStore& terms);

// The one whole number that holds, or else 0, as `lowest` plus the bits.
struct PointBits {
  Signals bits;
  std::int32_t lowest = 0;
};
PointBits encode_points(Circuit& circuit, const Outcomes& points);

}  // namespace ludex::circuit
