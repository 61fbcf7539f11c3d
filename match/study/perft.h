#pragma once

#include <cstdint>

#include "base/progress.h"
#include "interpreter/game.h"
#include "match/setups.h"

namespace ludex {

// The number of sequences of exactly `depth` joint moves from the initial state.
std::uint64_t perft(const Game& game, std::size_t depth, const Progress& progress = ignore_progress,
                    const Setup& setup = {});

}  // namespace ludex
