#pragma once

#include "interpreter/circuit/ground_game.h"
#include "interpreter/ground/rule_costs.h"
#include "interpreter/relational/database.h"

namespace ludex::relational {

// Turns the rules into a Boolean circuit. Throws LimitError when the meter's allowance runs out, as it does
// for a game whose terms can grow without end.
circuit::GroundGame ground(const Database& database, circuit::GroundAdvice advice, WorkMeter& meter,
                           RuleCosts* costs = nullptr);

}  // namespace ludex::relational
