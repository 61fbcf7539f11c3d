#pragma once

#include "learn/train/design/game_sample.h"

// What net::Interface needs to know of the players. Both are guesses from a sample: a wrong one would cost
// strength, and no more.
namespace ludex::train {

// For each player, the text of a few facts of which any tells that it is next to choose. Empty if some player
// has none.
std::vector<std::string> find_turn_facts(const Game& game, const GameSample& sample);

// Whether the sample's steps go the same way when each player's name is replaced by the next one's.
bool seats_are_alike(StateMachine& machine, const GameSample& sample);

}  // namespace ludex::train
