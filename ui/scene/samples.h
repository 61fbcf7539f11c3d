#pragma once

#include <stop_token>
#include <vector>

#include "interpreter/game.h"

namespace ludex::scene {

// One state of a random match, and the step made in it.
struct Sample {
  State state;
  StateInfo position;
  JointMove moves;  // empty if the match ends here, or is not followed further
};

// Random matches end to end, from the rules alone and always the same. It stops quietly at a fault, on
// request, or after a few seconds.
std::vector<Sample> sample_play(const Game& game, const State& start, std::size_t states,
                                const std::stop_token& stop = {});

}  // namespace ludex::scene
