#pragma once

#include <vector>

#include "interpreter/game.h"
#include "interpreter/tactics/move_code.h"

namespace ludex {

// Word code that sizes up a state without listing its moves or making any. Threads may share it, and
// `tactics_of` in search/game_knowledge.h keeps one for each game.
struct Tactics {
  // That the roles' lists of legal moves may take.
  static constexpr std::size_t most_move_words = 12;

  struct Case {
    std::vector<circuit::CaseWords::Condition> conditions;
    // The result holds if the game may be over. The lists are each role's legal moves, and then, if the game
    // has threats, each role's ripe ones and each role's open ones.
    native::LoadedWords glance;
    // For each role, whether its ripe threats are those of this case, and not of one in which it has the
    // turn.
    std::vector<bool> can_win;
    // For the moves of `stepper`. Null unless steps are long, and no other role can have a choice.
    std::unique_ptr<const tactics::MoveCode> steps = nullptr;
    Role stepper = 0;
  };

  // There is no code, so a Scout asks its machine.
  Tactics() = default;
  // It has code if the game has words, and threats if those are found within a fixed allowance of work.
  explicit Tactics(const Game& game);

  std::vector<Case> cases;
  // If the game has threats, for each role, the ending in which it completes one.
  std::vector<StateInfo> wins;
};

}  // namespace ludex
