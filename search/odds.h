#pragma once

#include <cstddef>
#include <numeric>

namespace ludex {

// The index on which `fraction`, from 0 up to 1, falls when the odds are laid end to end. Not all may be
// zero.
template <class Odds>
std::size_t pick_by_odds(const Odds& odds, double fraction) {
  double rest = fraction * std::accumulate(odds.begin(), odds.end(), 0.0);
  std::size_t picked = 0;
  for (std::size_t index = 0; index < odds.size() && rest >= 0; ++index) {
    if (odds[index] > 0) picked = index;
    rest -= odds[index];
  }
  return picked;
}

}  // namespace ludex
