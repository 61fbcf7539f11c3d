#pragma once

#include "search/agent_spec.h"

namespace ludex::minimax {

AgentKind greedy_agent_kind();
AgentKind minimax_agent_kind();
AgentKind alphabeta_agent_kind();
AgentKind negascout_agent_kind();
AgentKind mtdf_agent_kind();
AgentKind expectimax_agent_kind();

}  // namespace ludex::minimax
