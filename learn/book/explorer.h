#pragma once

#include <memory>
#include <mutex>

#include "search/agent.h"
#include "search/book/book.h"

namespace ludex::book {

// A book that threads are adding games to.
struct GrowingBook {
  Book book;
  std::mutex lock = {};
};

// Steers an agent's first `depth` steps of self-play, so that its games test the book's best lines and now
// and then try a new move.
std::unique_ptr<Agent> make_explorer(std::unique_ptr<Agent> agent, GrowingBook& growing, std::size_t depth,
                                     const Seat& seat);

}  // namespace ludex::book
