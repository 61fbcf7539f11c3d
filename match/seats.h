#pragma once

#include <string>
#include <vector>

#include "interpreter/game.h"
#include "match/setups.h"
#include "search/setup_parts.h"

namespace ludex {

// In any letter case. Throws UsageError, listing the players, if none has this name.
Role player_named(const GameTraits& game, const std::string& name);

enum class Result : std::uint8_t { win, draw, loss };

// A win is a goal above every other seat's, and a draw is a share of the top. Alone, 100 wins and 0 loses.
Result result_of(const std::vector<int>& goals, std::size_t seat);

}  // namespace ludex
