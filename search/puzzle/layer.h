#pragma once

#include <span>
#include <vector>

#include "interpreter/game.h"

namespace ludex::puzzle {

// How a state was reached: by this move, from this state of the layer before.
struct Origin {
  std::uint32_t parent = 0;
  Move move = no_move;
};

// States at one depth, with the player's moves in each. They lie end to end, so millions are freed at once.
class Layer {
 public:
  struct Entry {
    Origin origin;
    std::size_t first_word = 0;
    std::size_t first_move = 0;
    std::uint32_t words = 0;
    std::uint32_t moves = 0;
    float promise = unrated;
  };
  static constexpr float unrated = -1;

  [[nodiscard]] std::size_t size() const { return entries_.size(); }
  [[nodiscard]] std::size_t bytes() const {
    return entries_.size() * sizeof(Entry) + words_.size() * sizeof(Word) + moves_.size() * sizeof(Move);
  }
  [[nodiscard]] Entry& operator[](std::size_t index) { return entries_[index]; }
  [[nodiscard]] StateView state(std::size_t index) const {
    return {vocabulary_, std::span(words_).subspan(entries_[index].first_word, entries_[index].words)};
  }
  [[nodiscard]] std::span<const Move> moves(std::size_t index) const {
    return std::span(moves_).subspan(entries_[index].first_move, entries_[index].moves);
  }

  void clear();
  void add(Origin origin, const State& state, std::span<const Move> moves);
  // Drops all but the most promising.
  void narrow_to(std::size_t width);
  // The facts that every state has.
  [[nodiscard]] std::vector<Term> common_facts() const;

 private:
  std::vector<Entry> entries_;
  const Vocabulary* vocabulary_ = nullptr;
  std::vector<Word> words_;
  std::vector<Move> moves_;
};

}  // namespace ludex::puzzle
