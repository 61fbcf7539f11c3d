#pragma once

#include <array>
#include <bit>
#include <functional>

#include "search/net/chains/board.h"

namespace ludex::net {

// As std::bitset, but with a quick walk over its members.
template <std::size_t size_in_words>
struct CellSet {
  void add(StoneBoard::Cell cell) { words[cell / 64] |= Word{1} << cell % 64; }
  [[nodiscard]] bool has(StoneBoard::Cell cell) const { return (words[cell / 64] >> cell % 64) % 2 != 0; }

  [[nodiscard]] bool any() const {
    Word all = 0;
    for (const Word word : words) all |= word;
    return all != 0;
  }
  [[nodiscard]] std::size_t count() const {
    std::size_t total = 0;
    for (const Word word : words) total += static_cast<std::size_t>(std::popcount(word));
    return total;
  }
  // It must have one.
  [[nodiscard]] StoneBoard::Cell first() const {
    StoneBoard::Cell word = 0;
    while (words[word] == 0) ++word;
    return word * 64 + static_cast<StoneBoard::Cell>(std::countr_zero(words[word]));
  }
  void for_each(const auto& visit) const {
#pragma GCC unroll 8
    for (StoneBoard::Cell word = 0; word < size_in_words; ++word) {
      for (Word rest = words[word]; rest != 0; rest &= rest - 1)
        visit(word * 64 + static_cast<StoneBoard::Cell>(std::countr_zero(rest)));
    }
  }

  [[gnu::always_inline]] CellSet operator|(const CellSet& other) const { return with(other, std::bit_or()); }
  [[gnu::always_inline]] CellSet operator&(const CellSet& other) const { return with(other, std::bit_and()); }
  [[gnu::always_inline]] CellSet operator-(const CellSet& other) const {
    return with(other, [](Word own, Word others) { return own & ~others; });
  }
  [[gnu::always_inline]] void operator|=(const CellSet& other) { *this = *this | other; }

  bool operator==(const CellSet&) const = default;

  // Unrolled, so that a set stays in registers.
  [[gnu::always_inline]] CellSet with(const CellSet& other, const auto& combine) const {
    CellSet result;
#pragma GCC unroll 8
    for (std::size_t word = 0; word < size_in_words; ++word)
      result.words[word] = combine(words[word], other.words[word]);
    return result;
  }

  std::array<Word, size_in_words> words = {};
};

}  // namespace ludex::net
