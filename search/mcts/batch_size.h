#pragma once

#include <algorithm>
#include <cstdint>

#include "search/agent.h"

namespace ludex {

// How many descents a tree search makes side by side, when the lanes have room for `most` and its root has
// had `visits`. The descents of a batch learn nothing from each other, so a batch is a small part of a budget
// of iterations. Against a clock the lanes are nearly free, and a batch only has to suit the tree so far.
inline std::size_t descents_in_batch(std::size_t most, const Budget& budget, std::uint64_t visits,
                                     std::size_t root_moves, std::uint64_t fewest_batches = 128) {
  const std::uint64_t suited = std::max<std::uint64_t>(visits, root_moves);
  return std::clamp<std::uint64_t>(std::min(budget.iterations / fewest_batches, suited), 1, most);
}

}  // namespace ludex
