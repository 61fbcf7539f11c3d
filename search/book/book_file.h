#pragma once

#include <filesystem>

#include "search/book/book.h"

namespace ludex::book {

// Throws InputError, with the line and the cause, if the file is not a whole book for this game that this
// version can read.
Book read_book(const std::filesystem::path& path, const GameTraits& game);

// Throws InputError unless the book, which came from that file, is for this game.
void check_is_for(const GameTraits& game, const Book& book, const std::filesystem::path& path);

// Replaces the file in one step, so that a crash leaves either the old book or the new. Throws InputError.
void save_book(const Book& book, const std::filesystem::path& path);

}  // namespace ludex::book
