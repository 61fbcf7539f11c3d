#pragma once

#include <filesystem>

#include "base/progress.h"
#include "match/referee.h"
#include "search/agent_spec.h"
#include "search/book/book.h"

namespace ludex {

struct BookPlan {
  AgentSpec agent;
  std::filesystem::path file;
  std::uint64_t games = 0;  // that the book should hold in the end
  std::size_t depth = 0;    // steps of each game to keep
  TimeControl control;
  std::size_t threads = 1;  // games at a time
  std::uint64_t seed = 0;
};

struct BuiltBook {
  book::Book book;
  std::uint64_t games_added = 0;
};

// Adds games of self-play to the book in the plan's file, or starts one. It saves as it goes, and also before
// it throws. A file that is not a book for this game is refused, and left as it is.
BuiltBook build_book(const Game& game, const BookPlan& plan, const Progress& progress = ignore_progress);

}  // namespace ludex
