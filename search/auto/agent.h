#pragma once

#include "search/agent_spec.h"

namespace ludex::automatic {

// Chooses among the other agents by the game's traits and by trials, and plays perfectly where it can prove.
AgentKind auto_agent_kind();

}  // namespace ludex::automatic
