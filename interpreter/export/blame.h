#pragma once

#include "gdl/diagnostics.h"
#include "gdl/program.h"

namespace ludex::exporting {

// The place itself, or if it is in a library, the author's own words that lead to it.
gdl::Span authors_place(gdl::Span place, const gdl::Program& program);

// Moves each finding about a library to the author's place, and names the library's line in its message.
gdl::Diagnostics at_authors_places(const gdl::Diagnostics& findings, const gdl::Program& program);

}  // namespace ludex::exporting
