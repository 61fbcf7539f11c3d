#pragma once

#include <string>

#include "gdl/source.h"

namespace ludex::gdl::infix {

// Rule text for a CSV file, with a line for each of its lines. The first column lists things, and every other
// is a function of them, so that a column of text is never part of a relation that play reads.
// Throws InputError, which names the file, the row and the cause.
std::string facts_of_table(const Source& file);

}  // namespace ludex::gdl::infix
