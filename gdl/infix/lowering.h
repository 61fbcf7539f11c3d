#pragma once

#include "gdl/infix/syntax.h"
#include "gdl/load_options.h"
#include "gdl/program.h"

namespace ludex::gdl::infix {

// Adds the sentences to the program as rules. Returns false if a malformed one had to be left out.
bool lower(Text text, const LoadOptions& options, Program& program, Diagnostics& diagnostics);

}  // namespace ludex::gdl::infix
