#pragma once

#include "search/agent_spec.h"

namespace ludex::mcts {

// UCT (Kocsis and Szepesvari, 2006), with two departures. Each role chooses from its own statistics
// ("decoupled"). And the tree is batched: many descents are made under virtual loss, then their leaves are
// expanded in one pass and played out side by side, several lanes to a leaf.
AgentKind uct_agent_kind();

}  // namespace ludex::mcts
