#pragma once

#include <cstdint>
#include <map>
#include <vector>

#include "gdl/source.h"
#include "gdl/term.h"

namespace ludex {

// How many of each item.
using ItemList = std::map<Term, std::int64_t>;

// Reads a list such as a deck: a line for each item, as `4 Name`, `4x Name` or a spreadsheet's `Name,4`.
// Letter case, spaces and punctuation in names don't matter. Throws SourceError with every line that is
// wrong.
ItemList read_item_list(const gdl::Source& source, const std::vector<Term>& items, const TermStore& terms);

}  // namespace ludex
