#pragma once

#include <vector>

#include "search/expander.h"

namespace ludex {

// Plays random games from one state side by side, a step at a time, for a caller to watch. A game that meets
// a fault of the rules is dropped, but a fault in the first state is thrown. For the results alone,
// StateMachine::play_out is far quicker.
class RandomGames {
 public:
  // Where one game has got to.
  struct Walk {
    std::size_t number = 0;
    State state;
    StateInfo position;
    JointMove moves = {};                          // those that it will make
    std::vector<std::vector<Term>> percepts = {};  // for each role, of the step that led here, if asked for
  };

  RandomGames(StateMachine& machine, const State& start, std::size_t count, Random& random,
              Percepts percepts = Percepts::skip);
  // From states of their own.
  RandomGames(StateMachine& machine, std::vector<Walk> walks, Random& random, Percepts percepts);

  // Those that go on.
  [[nodiscard]] const std::vector<Walk>& walks() const { return walks_; }
  // Those that have just reached a terminal state.
  [[nodiscard]] const std::vector<Walk>& ended() const { return ended_; }
  void step();

 private:
  void go_on();

  Expander expander_;
  Random& random_;
  Percepts percepts_;
  std::vector<Walk> walks_;
  std::vector<Walk> ended_;
};

// The states of one such game, up to its end, a fault or `most_steps` steps.
std::vector<RandomGames::Walk> random_game(StateMachine& machine, const State& start, std::size_t most_steps,
                                           Random& random, Percepts percepts = Percepts::skip);

}  // namespace ludex
