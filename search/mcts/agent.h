#pragma once

#include "search/agent_spec.h"

namespace ludex::mcts {

// Monte Carlo tree search: UCT (Kocsis and Szepesvari, 2006) by default, and its variants by options.
AgentKind mcts_agent_kind();

}  // namespace ludex::mcts
