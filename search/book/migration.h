#pragma once

#include "search/book/book.h"

namespace ludex::book {

// Gives a book of format 1 the game's fingerprint and parameters, if it is for that game. The hash that it
// holds misses some changes of the rules, so each of its steps and endings must also be as the rules have it.
void migrate_from_format_1(Book& book, const GameTraits& game);

}  // namespace ludex::book
