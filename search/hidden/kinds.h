#pragma once

#include "search/agent_spec.h"

// Agents for games with hidden information.
namespace ludex::hidden {

AgentKind ismcts_agent_kind();
AgentKind pimc_agent_kind();
AgentKind cheat_agent_kind();

// The referee shows the true state to an agent of this type, and to no other.
class CheatingAgent : public Agent {};

// What a referee may tell the agent of the state.
inline const State* state_for(const Agent& agent, const GameTraits& game, const State& state) {
  return !game.hidden_information || dynamic_cast<const CheatingAgent*>(&agent) != nullptr ? &state : nullptr;
}

}  // namespace ludex::hidden
