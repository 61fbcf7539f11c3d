#pragma once

#include "match/lists/deck_line.h"

namespace ludex::lists {

// The cards of a table, if the rows are one: if they have a header with a column of counts, or a row or a
// column for each list.
std::optional<std::vector<DeckLine>> lines_of_table(const std::vector<Row>& rows, const gdl::Source& source,
                                                    const ItemNames& names);

// A table with a row for each list, which has a count for each item.
std::string format_table(const std::vector<std::vector<int>>& lists, const std::vector<Term>& items,
                         const TermStore& terms);

}  // namespace ludex::lists
