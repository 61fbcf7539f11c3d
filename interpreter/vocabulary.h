#pragma once

#include <vector>

#include "interpreter/numbering.h"

namespace ludex {

namespace gdl {
struct Program;
}

// The numbers of a grounded game's facts, moves and percepts. They follow from the text of the rules alone,
// so they are the same in every run and on every processor.
//
// A fact's number is its bit in a packed state. Facts that differ only in their arguments are laid out as an
// array over those, as a bitboard is, so that a step on the board is a shift of a word. That leaves gaps.
class Vocabulary {
 public:
  // `moves` has each role's, in the order of moves. `percepts` has each role's in any order.
  Vocabulary(const gdl::Program& program, const std::vector<Term>& facts,
             std::vector<std::vector<Term>> moves, std::vector<std::vector<Term>> percepts);

  [[nodiscard]] std::size_t words_per_state() const { return facts_.terms().size() / 64; }
  // A gap holds no_term.
  [[nodiscard]] const Numbering& facts() const { return facts_; }
  [[nodiscard]] const Numbering& moves(std::size_t role) const { return moves_[role]; }
  [[nodiscard]] const Numbering& percepts(std::size_t role) const { return percepts_[role]; }

 private:
  Numbering facts_;
  std::vector<Numbering> moves_;
  std::vector<Numbering> percepts_;
};

}  // namespace ludex
