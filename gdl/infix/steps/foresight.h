#pragma once

#include <vector>

#include "gdl/diagnostics.h"
#include "gdl/program.h"

namespace ludex::gdl::infix {

// An `after` supposes only the move's own step. This refuses each whose condition reads a kind of fact that a
// later step may change before anybody moves. `later` indexes the rules that set off the effects of such
// steps.
void check_foresight(const Program& program, const std::vector<std::size_t>& later, Diagnostics& diagnostics);

}  // namespace ludex::gdl::infix
