#pragma once

#include "search/agent_spec.h"

// Agents that minimise counterfactual regret, and so near an equilibrium in two-player constant-sum games.
namespace ludex::regret {

AgentKind mccfr_agent_kind();
AgentKind oos_agent_kind();
// It plays what `ludex solve` saved.
AgentKind strategy_agent_kind();

// Why regrets cannot be minimised in this game, if they cannot.
std::optional<std::string> objection(const GameTraits& game);

}  // namespace ludex::regret
