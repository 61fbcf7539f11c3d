#pragma once

#include <string>

#include "learn/train/design/game_sample.h"

namespace ludex::train {

// The sentences of a net::StoneBoard, if the random games were won by joining its sides with stones that
// stay.
std::vector<std::string> choose_board(const Game& game, const GameSample& sample);

}  // namespace ludex::train
