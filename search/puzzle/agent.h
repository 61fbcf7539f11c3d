#pragma once

#include "search/agent_spec.h"

namespace ludex::puzzle {

// Beam search, again and again with a wider beam, which ends as an exhaustive search if the game allows.
AgentKind beam_agent_kind();

}  // namespace ludex::puzzle
