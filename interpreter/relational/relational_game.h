#pragma once

#include <memory>

#include "interpreter/game.h"
#include "interpreter/relational/code/machine_code.h"
#include "interpreter/relational/database.h"

namespace ludex::relational {

// The engine that evaluates the rules on a state's facts. It starts at once, and plays every valid game.
std::shared_ptr<const Game> make_relational_game(std::shared_ptr<const Database> database,
                                                 HotJoins hot_joins = HotJoins::assembled);

// The units of work that the machine has spent since it was made; 0 if it belongs to another engine.
std::uint64_t work_done_by(const StateMachine& machine);

}  // namespace ludex::relational
