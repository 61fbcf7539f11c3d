#pragma once

#include "search/agent_spec.h"

namespace ludex::net {

AgentKind policy_agent_kind();
AgentKind bestfirst_agent_kind();

}  // namespace ludex::net
