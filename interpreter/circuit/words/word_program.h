#pragma once

#include <bit>
#include <string>
#include <vector>

#include "interpreter/state.h"

// Code for one state, in which each bit of a word is a different gate.
namespace ludex::circuit {

struct WordPlace {
  // A role's row holds all that follows from its move alone.
  enum class Area : std::uint8_t { frame, state, result, row };

  Area area = Area::frame;
  std::uint32_t index = 0;
  std::uint32_t role = 0;
};

// Its value is rotl(word, rotation) ^ flip, and counts only in the bits of `mask`.
struct WordOperand {
  WordPlace word;
  std::uint8_t rotation = 0;
  Word flip = 0;
  Word mask = ~Word{0};
  std::uint64_t weight = 1;
};

struct WordOperation {
  enum class Kind : std::uint8_t {
    conjunction,  // each flip is all ones or none
    parity,       // with no flips
    none_set,     // all ones if no operand has a bit, and else 0; with no rotations
    count,        // the sum of each operand's weight times its number of bits; with no rotations
    loop_start,   // loops don't nest
    recall,       // a conjunction whose change keeps the loop going
    loop_end,
  };

  Kind kind = Kind::conjunction;
  WordPlace target = {};
  std::vector<WordOperand> operands = {};
  Word kept = ~Word{0};  // the other bits of a conjunction are cleared
};

// Where in the frame a list of signals ends up.
struct ScatteredList {
  struct Part {
    std::uint32_t word = 0;
    std::uint32_t first_place = 0;  // of bit 0, in `places`
    Word flip = 0;
    Word mask = 0;

    [[nodiscard]] Word in(const Word* frame) const { return (frame[word] ^ flip) & mask; }
  };

  // Visits the place in the list of each signal that holds.
  template <class Visit>
  void for_each(const Word* frame, const Visit& visit) const {
    for (const Part& part : parts) {
      const std::uint32_t* const own = places.data() + part.first_place;
      for (Word bits = part.in(frame); bits != 0; bits &= bits - 1) visit(own[std::countr_zero(bits)]);
    }
  }

  std::vector<Part> parts;
  std::vector<std::uint32_t> places;
  bool is_in_order = true;  // as for_each goes
};

struct MoveRows {
  static constexpr std::uint32_t impossible = ~std::uint32_t{0};

  std::vector<std::uint32_t> first_word;  // for each move of the role
  std::vector<Word> words;
};

// A guess, for comparing costs.
inline constexpr std::size_t rounds_of_a_loop = 6;

struct WordProgram {
  std::vector<WordOperation> operations;
  std::uint32_t frame_words = 0;
  std::vector<ScatteredList> lists;
  std::vector<MoveRows> rows;  // for each role, if it reads moves

  // About how many instructions a processor needs for it, whatever its instruction set.
  [[nodiscard]] std::size_t cost() const;
  // An operation to a line.
  [[nodiscard]] std::string listing() const;
};

}  // namespace ludex::circuit
