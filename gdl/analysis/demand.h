#pragma once

#include "gdl/diagnostics.h"
#include "gdl/program.h"

namespace ludex::gdl {

// Epilog evaluates a rule only for the arguments that it is called with, so its authors may leave a variable
// of the head unbound. Where every caller shows which values it can pass, this binds the variable to those,
// and warns. Any other such rule is left for the safety check.
void bind_by_callers(Program& program, Diagnostics& diagnostics);

}  // namespace ludex::gdl
