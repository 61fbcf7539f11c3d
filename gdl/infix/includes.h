#pragma once

#include "gdl/infix/syntax.h"
#include "gdl/load_options.h"

namespace ludex::gdl::infix {

// Parses the source, and puts in place of each `include` that file's sentences, the first time it is named.
Text parse_with_includes(Source& source, const LoadOptions& options, Diagnostics& diagnostics);

}  // namespace ludex::gdl::infix
