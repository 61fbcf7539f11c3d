#pragma once

#include <functional>
#include <set>

#include "gdl/source.h"
#include "match/lists/item_names.h"

namespace ludex::lists {

// How many of each item.
using ItemList = std::map<Term, std::int64_t>;

struct FoundList {
  ItemList items;
  std::string origin;  // for a message, such as "decks.csv:7: this list"
};

// Whether a list is within the rules' limits.
using IsValid = std::function<bool(const ItemList&)>;

// Reads one list, such as a deck, or many, which need not be valid. It adds a notice for all that it leaves
// out, and throws SourceError with every line that is wrong. docs/agents/priors.md has the forms.
std::vector<FoundList> read_lists(const gdl::Source& source, const ItemNames& names, const IsValid& is_valid,
                                  std::set<std::string>& notices);

}  // namespace ludex::lists
