#pragma once

#include <memory>

#include "interpreter/game.h"
#include "interpreter/relational/database.h"

namespace ludex::relational {

// The engine that evaluates the rules on a state's facts. It starts at once, and plays every valid game.
std::shared_ptr<const Game> make_relational_game(std::shared_ptr<const Database> database);

}  // namespace ludex::relational
