#pragma once

#include "match/lists/item_list.h"

namespace ludex::lists {

// The lists of a table that has a row or a column for each, or none if the file is no such table. An empty
// cell is 0. Throws SourceError.
std::vector<FoundList> read_table(const gdl::Source& source, const ItemNames& names, const IsWhole& is_whole);

// A table that read_table reads, with a row for each list, which has a count for each item.
std::string format_table(const std::vector<std::vector<int>>& lists, const std::vector<Term>& items,
                         const TermStore& terms);

// "file:line: this list"
std::string origin_at(gdl::Span line, const gdl::Source& source);
// The cell must point into the source.
gdl::Span span_of(std::string_view cell, const gdl::Source& source);

}  // namespace ludex::lists
