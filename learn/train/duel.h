#pragma once

#include "base/statistics/estimate.h"
#include "learn/train/design/game_sample.h"
#include "search/net/model.h"

namespace ludex::train {

// Plays one network against another, each looking one turn ahead, from openings with a few random moves. The
// first takes each seat in turn, or all of them if the players are one team. Returns its goals, out of 1, in
// those of the rounds that ended before the deadline.
statistics::Tally duel(const Game& game, const GameSample& sample, std::shared_ptr<const net::Model> first,
                       std::shared_ptr<const net::Model> second, std::size_t rounds, std::uint64_t seed,
                       const Deadline& deadline = {});

}  // namespace ludex::train
