#pragma once

#include "learn/train/design/game_sample.h"
#include "search/net/network.h"

namespace ludex::train {

// For each of the inputs, whether a player cannot know it when it chooses. It is a guess, from how the
// players' beliefs differ from the truth in the sample. A wrong one would cost strength and leak nothing,
// since an agent shows its network only the states of its own belief.
std::vector<std::uint8_t> find_secret_inputs(const Game& game, const GameSample& sample,
                                             const net::Interface& interface);

}  // namespace ludex::train
