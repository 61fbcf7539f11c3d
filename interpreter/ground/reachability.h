#pragma once

#include "interpreter/circuit/ground_game.h"
#include "interpreter/ground/extents.h"
#include "interpreter/ground/rule_costs.h"
#include "interpreter/ground/rule_join.h"

namespace ludex::relational {

// The keywords that play asks for and the changing relations beneath them, from the lowest stratum up.
std::vector<gdl::RelationId> relations_to_ground(const gdl::Program& program, circuit::GroundAdvice advice);
std::vector<gdl::RelationId> relations_with_any_advice(const gdl::Program& program);

// Fills the extents with every tuple that might hold in some reachable state, and often a few more.
// It reads the rules alone, since `base` and `input` are often missing or wrong. The tuples of
// `supposed_moves` start with a role and a move, which counts as made though it may never be legal.
void find_reachable(const Database& database, const std::vector<gdl::RelationId>& relations,
                    const NumericRules& rules, Extents& extents, RuleJoin& join, WorkMeter& meter,
                    RuleCosts& costs, const std::vector<gdl::RelationId>& supposed_moves = {});

}  // namespace ludex::relational
