#pragma once

#include "gdl/source.h"

namespace ludex::gdl {

// Files of either syntax go by the extension .gdl, so the text decides.
bool is_kif(const Source& source);

}  // namespace ludex::gdl
