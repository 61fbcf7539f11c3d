#pragma once

#include "search/book/book.h"

namespace ludex::book {

// The largest standard deviation that a goal can have.
constexpr double doubt_of_one_game = 50;
// How much a position's own mean counts for, beside the value that is backed up to it.
constexpr double games_of_the_mean = 8;

// Sets an entry's values and options from the positions that its steps lead to. Chance's moves are averaged
// by their odds, and each player takes what is best for itself, allowing for how few games a value rests on.
void back_up_entry(Entry& entry, const Book& book);

}  // namespace ludex::book
