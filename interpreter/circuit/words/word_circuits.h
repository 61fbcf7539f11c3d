#pragma once

#include <vector>

#include "interpreter/circuit/ground_game.h"
#include "interpreter/circuit/words/word_netlist.h"
#include "interpreter/circuit/words/word_program.h"
#include "interpreter/game.h"

namespace ludex::circuit {

// The programs for the states of one ControlCase.
struct CaseWords {
  struct Condition {
    std::uint32_t word = 0;
    Word mask = 0;
    Word value = 0;
  };

  std::vector<Condition> conditions;
  WordProgram terminal;  // the result says whether the game is over
  // The same, and then the weight of each of chance's moves, if it has weights. The lists are the legal
  // moves.
  WordProgram choices;
  WordProgram advance;  // the result is the next state, unless the one list has a fault
  // The first result of `choices` is only an ending_hint.
  bool only_hints = false;
};

struct GameWords {
  std::vector<CaseWords> cases;
  WordProgram goals;  // each role has a list of goals, and two results: whether it has a score, and its bits
};

// Throws LimitError if listing the moves and making one would cost more than `most_cost`.
GameWords build_game_words(const GroundGame& ground, const GameTraits& traits, std::size_t most_cost,
                           const Optimiser& optimiser);

// The result has each role's bits.
WordProgram build_heuristic_words(const GroundGame& game, const GameTraits& traits,
                                  const Optimiser& optimiser);

}  // namespace ludex::circuit
