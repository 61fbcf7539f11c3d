#pragma once

#include <vector>

#include "gdl/diagnostics.h"
#include "gdl/kif/parser.h"
#include "gdl/load_options.h"
#include "gdl/program.h"

namespace ludex::gdl {

// Adds the sentences to the program as rules. Returns false if a malformed one had to be left out.
bool lower_kif(const std::vector<Expression>& sentences, Notation notation, Program& program,
               Diagnostics& diagnostics);

}  // namespace ludex::gdl
