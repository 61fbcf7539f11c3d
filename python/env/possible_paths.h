#pragma once

#include "python/env/game_path.h"

namespace ludex::env {

// A role's belief, with a history for each state, so that a search can go on from any of them.
struct PossiblePaths {
  std::vector<NodePointer> nodes;
  std::vector<double> probabilities;
  bool exact = true;
};

// It is exact as long as there are at most `samples` states. Throws InputError if it finds none.
PossiblePaths find_possible_paths(const Game& game, const scene::ObservationHistory& history, bool is_over,
                                  std::size_t samples, std::uint64_t seed, const Deadline& deadline);

}  // namespace ludex::env
