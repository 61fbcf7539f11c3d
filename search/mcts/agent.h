#pragma once

#include "search/agent_spec.h"
#include "search/sampling_agent.h"

namespace ludex::mcts {

// Monte Carlo tree search: UCT (Kocsis and Szepesvari, 2006) by default, and its variants by options.
AgentKind mcts_agent_kind();

SamplingPlan sampling_plan_for(const OptionValues& options);

}  // namespace ludex::mcts
