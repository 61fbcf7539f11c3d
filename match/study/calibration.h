#pragma once

#include <array>

#include "match/setups.h"
#include "match/study/beliefs.h"

namespace ludex {

// How often facts held, by the probability that a belief gave them. Facts that it was rightly sure of are
// left out.
struct Calibration {
  struct Bin {
    std::size_t facts = 0;
    std::size_t held = 0;
    double expected = 0;  // the sum of their probabilities
  };

  std::array<Bin, 10> bins;  // of equal widths
  std::size_t decisions = 0;
  std::size_t consistent_decisions = 0;
  std::size_t ruled_out = 0;  // facts that held, although no particle had them

  // The mean gap between probability and frequency, with each bin weighed by the facts expected in it. By
  // their number, the many that are all but impossible would hide the rest.
  [[nodiscard]] double error() const;
  // Of the facts in the bins that held.
  [[nodiscard]] double share_ruled_out() const;
};

// Plays matches at random or by the plan's network, in which the players take turns to keep a belief as an
// agent does, and judges it at each of their decisions. The others' lists are drawn from the prior. The
// plan's role is not used.
Calibration measure_calibration(const Game& game, const Setups& setups, const BeliefPlan& plan,
                                std::size_t matches);

}  // namespace ludex
