#pragma once

#include <optional>
#include <vector>

#include "interpreter/native/compiled_rules.h"

namespace ludex::native {

// One thread's means to step single states by a game's WordRules. A call that returns false or nothing has
// met what they leave to the lanes, such as a fault or a state that fits no case.
class WordStepper {
 public:
  WordStepper(const Game& game, const CompiledRules& rules, const WordRules& words);

  std::optional<bool> is_terminal(const State& state);
  bool inspect(const State& state, StateInfo& position);
  bool advance(const State& state, std::span<const Move> moves, State& next);
  // Each role draws its move with the odds of Choices::draw, but no moves are listed. A terminal state gives
  // false.
  bool draw_moves(const State& state, Random& random, std::span<Move> moves);

 private:
  [[nodiscard]] const WordRules::Case* case_of(const State& state) const {
    return state.vocabulary() == &vocabulary_ ? words_.case_of(state.words().data()) : nullptr;
  }
  void run(const LoadedWords& code, const State& state) {
    code.kernel->run(state.words().data(), frame_.data(), nullptr, results_.data());
  }
  // Leaves them in the frame, unless the game is over.
  bool list_moves(const WordRules::Case& code, const State& state);
  bool read_ending(const State& state, StateInfo& position);
  void read_choices(const circuit::ScatteredList& legal, Role role, Choices& choices);
  [[nodiscard]] std::optional<std::uint32_t> draw(const circuit::ScatteredList& legal, Role role,
                                                  Random& random);

  const Game& game_;
  const Vocabulary& vocabulary_;
  const circuit::QueryLayout& layout_;
  const WordRules& words_;
  std::size_t roles_;
  std::optional<Role> weighted_;  // chance, if its odds are unequal
  std::vector<Word> frame_, results_;
  std::vector<const Word*> rows_;
  std::vector<Word> move_mask_;      // clear between calls
  std::vector<std::size_t> totals_;  // of the legal moves before each part of a list
  Choices odds_;
};

}  // namespace ludex::native
