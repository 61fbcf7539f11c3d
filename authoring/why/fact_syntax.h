#pragma once

#include "gdl/kif/parser.h"

namespace ludex::why {

// Reads one term, in KIF or in infix, with its names in lower case. `score(x) = 3` is `score(x, 3)`.
// Throws SourceError.
gdl::Expression parse_fact(const gdl::Source& text);

}  // namespace ludex::why
