#pragma once

#include <memory>

#include "interpreter/game.h"
#include "search/net/chains/board.h"

namespace ludex::net {

// What a network reads of the chains on a board, which its few layers could not trace by themselves. A goal
// is a pair or a triple of sides, and an owner's gap there is how many more stones would join them. Threads
// may share it.
class Chains {
 public:
  // For one thread.
  class Reader {
   public:
    Reader() = default;
    Reader(const Reader&) = delete;
    Reader& operator=(const Reader&) = delete;
    virtual ~Reader() = default;

    // Sets a bit for each of the tuples that holds.
    virtual void read(StateView state, Word* bits) = 0;
    // Finds the marks of each move.
    virtual void mark_moves(StateView state) = 0;
    [[nodiscard]] virtual std::span<const std::uint32_t> marks_of(Move move) const = 0;
  };

  // Throws InputError if the sentences are malformed. With none, it has no tuples or marks.
  Chains(const GameTraits& game, const std::vector<std::string>& sentences);

  // What may be said of a state, such as (@gap2 black s0_2 1), and of a move's cell.
  [[nodiscard]] const std::vector<Term>& tuples() const { return tuples_; }
  [[nodiscard]] const std::vector<Term>& marks() const { return marks_; }
  [[nodiscard]] bool marks_any_move() const { return !board_.cells_of_moves.empty(); }
  // The numbers of those that hold. A Reader is quicker for many states.
  [[nodiscard]] std::vector<std::size_t> tuples_in(StateView state) const;
  // It must not outlive this.
  [[nodiscard]] std::unique_ptr<Reader> make_reader() const;

 private:
  template <class Cells>
  class SizedReader;

  StoneBoard board_;
  std::vector<std::vector<std::size_t>> goals_;
  // For the game's own packed states.
  const Vocabulary* vocabulary_;
  std::vector<Word> bits_of_stones_;
  std::vector<StoneBoard::Stone> stones_of_bits_;
  std::vector<Term> tuples_, marks_;
};

}  // namespace ludex::net
