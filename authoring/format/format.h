#pragma once

#include <string>

#include "gdl/source.h"

namespace ludex::formatting {

// The same rules and comments, laid out, with LF line ends. Only blanks change, and the result is parsed
// again to be sure that it means the same. Throws SourceError if the text has a syntax error, or would not.
std::string format_rules(const gdl::Source& source);

}  // namespace ludex::formatting
