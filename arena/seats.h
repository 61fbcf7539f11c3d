#pragma once

#include <string>
#include <vector>

#include "arena/setups.h"
#include "interpreter/game.h"

namespace ludex {

// Every role but chance.
std::vector<Role> seats_of(const GameTraits& game);

// In any letter case. Throws UsageError, listing the players, if none has this name.
Role player_named(const GameTraits& game, const std::string& name);

// What this role brought.
Setup own_part(Setup setup, const Game& game, Role role);

}  // namespace ludex
