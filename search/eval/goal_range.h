#pragma once

#include <vector>

#include "interpreter/game.h"

namespace ludex::eval {

// The lowest and highest goals that the rules give to a role. Estimates lie strictly between them, so that a
// real win is better than any estimate and a real loss worse.
class GoalRange {
 public:
  GoalRange(const GameTraits& game, Role role);

  // A lead runs from -1, for the lowest goal, to 1.
  [[nodiscard]] double lead_of(double goal) const;
  [[nodiscard]] double estimate(double lead) const {
    constexpr double short_of_certain = 0.998;
    return middle_ + reach_ * short_of_certain * lead;
  }

 private:
  double middle_ = 50;
  double reach_ = 50;
};

std::vector<GoalRange> goal_ranges(const GameTraits& game);

// Maps any number to between -1 and 1, by arithmetic that is the same on every processor.
inline double squashed(double number) { return number / (1 + (number < 0 ? -number : number)); }

}  // namespace ludex::eval
