#pragma once

#include <vector>

#include "search/expander.h"

namespace ludex {

// Plays random games from the initial state side by side, a step at a time, for a caller to watch.
class RandomGames {
 public:
  struct Walk {
    std::size_t number = 0;
    State state;
    StateInfo position;
    JointMove moves;  // those that it will make
  };

  RandomGames(StateMachine& machine, std::size_t count, Random& random);

  // Those that have not ended, or met a fault.
  [[nodiscard]] const std::vector<Walk>& walks() const { return walks_; }
  void step();

 private:
  void draw_moves();

  Expander expander_;
  Random& random_;
  std::vector<Walk> walks_;
};

}  // namespace ludex
