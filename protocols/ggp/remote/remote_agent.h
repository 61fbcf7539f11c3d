#pragma once

#include "protocols/ggp/base_record.h"
#include "search/agent_spec.h"

namespace ludex::ggp {

// A General Game Playing player in another program, to which Ludex is the match manager.
AgentKind remote_agent_kind();

// The clocks and the scrambling that a record should state for a match between these agents.
MatchHeading heading_for(const std::vector<AgentSpec>& agents, const TimeControl& control);

}  // namespace ludex::ggp
