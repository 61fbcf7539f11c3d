#pragma once

#include "learn/train/design/game_sample.h"
#include "search/net/network.h"

namespace ludex::train {

// These make the first player the viewer of every state. Where other facts take turns to hold, as the colour
// to play may, they make it the same one too. There are none if `so_far` already does all that by its seats
// being alike.
std::vector<net::Orientation> choose_orientations(const Game& game, const GameSample& sample,
                                                  const net::Interface& so_far);

// What they take of a file.
std::size_t bytes_in(const std::vector<net::Orientation>& orientations);

}  // namespace ludex::train
