#pragma once

#include "search/agent_spec.h"

namespace ludex {

AgentKind random_agent_kind();

}  // namespace ludex
