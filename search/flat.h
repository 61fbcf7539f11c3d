#pragma once

#include "search/agent_spec.h"

namespace ludex {

AgentKind flat_agent_kind();

}  // namespace ludex
