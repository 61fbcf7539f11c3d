#pragma once

#include "search/book/book.h"

namespace ludex::book {

// Sets an entry's values and options from the positions that its steps lead to. Chance's moves are averaged
// by their odds, and each player takes what is best for itself, allowing for how few games a value rests on.
void back_up_entry(Entry& entry, const Book& book);

}  // namespace ludex::book
