#pragma once

#include <functional>

#include "match/lists/cells.h"

namespace ludex::lists {

// How many of each item.
using ItemList = std::map<Term, std::int64_t>;

struct FoundList {
  ItemList items;
  std::string origin;  // for a message, such as "decks.csv:7: this list"
};

// Whether a list is within the rules' limits.
using IsWhole = std::function<bool(const ItemList&)>;

// Reads one list, such as a deck, or many. A list has a line for each item, as `4 Name`, `4x Name` or a
// spreadsheet's `Name,4`, and the next starts after an empty line or a title. Or else the file is a table
// with a row for each list, a column for each, or a column that names the list of each line. Throws
// SourceError with every line that is wrong. The lists need not be whole.
std::vector<FoundList> read_lists(const gdl::Source& source, const ItemNames& names, const IsWhole& is_whole);

}  // namespace ludex::lists
