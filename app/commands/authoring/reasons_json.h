#pragma once

#include <vector>

#include "authoring/explain/explanation.h"
#include "base/json.h"

namespace ludex::app {

// The `because` of why and test.
Json reasons_as_json(const std::vector<explain::Explanation>& nodes, const gdl::Program& program);

}  // namespace ludex::app
