#pragma once

#include <algorithm>
#include <vector>

#include "gdl/program.h"

namespace ludex::gdl {

// `bound` has an entry for each variable of the rule.
inline bool all_bound(const std::vector<Variable>& variables, const std::vector<bool>& bound) {
  return std::ranges::all_of(variables, [&](Variable variable) { return bound[variable]; });
}

}  // namespace ludex::gdl
