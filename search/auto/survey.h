#pragma once

#include "search/agent.h"

namespace ludex::automatic {

// What a batch of random games shows of a game. On the relational engine they would cost too much, and it
// keeps these values.
struct Survey {
  double mean_length = 100;
  // At every depth two of the games met in one state, so there may be few enough states to solve it.
  bool looks_small = false;
  bool has_simultaneous_moves = false;
  std::size_t most_moves = 0;
  // The share of the moves made that their player could have made in one of its first two choices.
  double openness = 0;
  // The share of the moves made that their player had already made in that game.
  double repetition = 1;
  bool has_long_turns = false;   // a third of the choices or more are by the player who made the last
  bool ends_by_wins = false;     // most games are won by the player who chose last
  bool runs_its_course = false;  // games are all about as long
  // The players' shares of the legal moves differ much, and a larger one goes with winning.
  bool mobility_differs = false;
};

// It is made once for a game, and is the same every time.
const Survey& survey_of(const Game& game);

// Whether a proof of the state's value might fit in the budget, going by the choices met in a few random
// games.
bool is_near_the_end(StateMachine& machine, const State& state, const Budget& budget, Random& random);

// Whether the budget allows even the short proof of a game that one side has all but won.
bool is_enough_for_a_rout(const StateMachine& machine, const Budget& budget);

}  // namespace ludex::automatic
