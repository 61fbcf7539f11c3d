#pragma once

#include <unordered_map>

#include "interpreter/game.h"
#include "search/net/network.h"

namespace ludex::net {

inline bool holds_in(StateView state, Term fact) {
  if (state.vocabulary != nullptr) {
    const std::uint32_t bit = state.vocabulary->facts().find(fact);
    return bit != Numbering::absent && (state.words[bit / 64] >> bit % 64) % 2 != 0;
  }
  bool holds = false;
  state.for_each_fact([&](Term other) { holds |= other == fact; });
  return holds;
}

// Says from which side a network sees a state of a compiled game. Orientations are numbered from 1, and 0
// changes nothing.
class Orienter {
 public:
  // Throws InputError if the interface is malformed.
  Orienter(const GameTraits& game, const Interface& interface);

  // The place among the players of the one who is next to choose, as far as the turn facts tell.
  [[nodiscard]] std::size_t viewer_of(StateView state) const;
  [[nodiscard]] std::size_t size() const { return turns_.size() + 1; }
  [[nodiscard]] std::size_t orientation_of(StateView state) const;

  [[nodiscard]] State turned(const State& state) const;
  // For packed states: flips the image of each bit that is set in a word of theirs.
  void flip_images(std::size_t orientation, std::size_t word, Word bits, Word* image) const {
    const std::uint32_t* const images = &turns_[orientation - 1].bits[word * 64];
    for (; bits != 0; bits &= bits - 1) {
      const std::uint32_t bit = images[std::countr_zero(bits)];
      image[bit / 64] ^= Word{1} << bit % 64;
    }
  }
  [[nodiscard]] Role turned(std::size_t orientation, Role role) const {
    return orientation == 0 ? role : turns_[orientation - 1].roles[role];
  }
  // It is a move of the turned role.
  [[nodiscard]] Move turned(std::size_t orientation, Role role, Move move) const;

 private:
  using Renaming = std::unordered_map<Term, Term>;
  struct Turn {
    std::size_t viewer = 0;
    std::vector<Term> when;
    std::vector<Role> roles;
    Renaming facts;
    std::vector<Renaming> moves;  // for each role
    // The same by the vocabulary's numbers, if there is one.
    std::vector<std::uint32_t> bits;
    std::vector<std::vector<Move>> listed_moves;
  };

  static Turn read(const GameTraits& game, const Orientation& orientation);
  void number(Turn& turn) const;

  const Vocabulary* vocabulary_;
  std::vector<std::vector<Term>> turn_facts_;
  std::vector<Turn> turns_;
};

}  // namespace ludex::net
