#pragma once

#include <memory>
#include <mutex>
#include <string>

#include "search/agent.h"
#include "search/book/book.h"

namespace ludex::book {

// A book that is read when first needed, and then shared by every match and thread.
class BookFile {
 public:
  explicit BookFile(std::string path) : path_(std::move(path)) {}

  // Throws InputError if the file cannot be read, is damaged, or is for another game.
  std::shared_ptr<const Book> book_for(const GameTraits& game);

 private:
  std::string path_;
  std::mutex reading_;
  std::shared_ptr<const Book> book_;
};

// Passes everything on to another agent, except the choices that it makes itself.
class AgentInFront : public Agent {
 public:
  explicit AgentInFront(std::unique_ptr<Agent> behind) : behind_(std::move(behind)) {}

  void prepare(const Budget& budget) override { behind_->prepare(budget); }
  void observe(const Observation& observation) override { behind_->observe(observation); }
  void ponder(const State* state, const Budget& budget) override { behind_->ponder(state, budget); }
  Move choose(const Turn& turn, const Budget& budget) override {
    const Move move = behind_->choose(turn, budget);
    report_ = behind_->report();
    return move;
  }

 private:
  std::unique_ptr<Agent> behind_;
};

// The legal move with this text, if there is one.
std::optional<Move> move_of(std::string_view text, std::span<const Move> legal_moves, const TermStore& terms);
// By their odds.
const Option& draw_option(const std::vector<Option>& options, Random& random);

enum class BookUse : bool {
  // The book overrules a choice only if its games show that its own move is clearly better.
  check_the_search,
  // For an agent that has no opinion: the book moves wherever it has a move.
  follow
};

std::unique_ptr<Agent> with_book(std::unique_ptr<Agent> agent, std::shared_ptr<const Book> book, BookUse use,
                                 const Seat& seat);

}  // namespace ludex::book
