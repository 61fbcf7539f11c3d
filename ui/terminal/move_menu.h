#pragma once

#include <functional>
#include <span>
#include <string>
#include <vector>

#include "interpreter/game.h"

namespace ludex::terminal {

// One role's legal moves, and the ways in which a person may name them.
class MoveMenu {
 public:
  struct Entry {
    Move move = no_move;
    // Where the moves differ only by a number, as drop(4) does, it is that number.
    std::int64_t number = 0;
    std::string text;   // in the syntax of the rule file
    std::string label;  // in the display's words, if those say more
    std::vector<std::string> words;
    std::vector<std::string> label_words;
    std::vector<std::string> values;  // the words that are not names of terms with arguments
  };
  using Entries = std::vector<const Entry*>;

  MoveMenu(const Game& game, std::span<const Move> moves, const std::function<std::string(Move)>& label);

  [[nodiscard]] Entries all() const;
  [[nodiscard]] const Entry& entry_for(Move move) const;
  // By its number, its text, its label, or its arguments alone. There are several if the text is ambiguous.
  [[nodiscard]] Entries named(std::string_view typed) const;
  // Those that start with the words typed, or failing that hold them in order.
  [[nodiscard]] Entries holding(std::string_view typed) const;
  // The few that take the fewest slips of the keyboard.
  [[nodiscard]] Entries nearest(std::string_view typed) const;

  // At most about `most` items, in which runs of moves that start alike are folded into one.
  [[nodiscard]] std::vector<std::string> list(const Entries& entries, std::size_t most) const;

 private:
  void number_by_argument();
  [[nodiscard]] Entries where(const std::function<bool(const Entry&)>& test) const;
  [[nodiscard]] std::vector<Entries> runs(const Entries& entries, std::size_t arguments) const;
  [[nodiscard]] std::string folded(const Entries& run, std::size_t longest_range) const;

  const Game& game_;
  std::vector<Entry> entries_;
};

}  // namespace ludex::terminal
