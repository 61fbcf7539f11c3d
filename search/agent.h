#pragma once

#include <cstdint>
#include <limits>
#include <span>

#include "interpreter/game.h"

namespace ludex {

// An agent stops at whichever comes first. With iterations alone, its choice does not depend on the clock.
struct Budget {
  static constexpr std::uint64_t unlimited = std::numeric_limits<std::uint64_t>::max();

  Deadline deadline;
  std::uint64_t iterations = unlimited;
};

// An agent's place in one match.
struct Seat {
  const Game& game;
  Role role = 0;
  std::uint64_t seed = 0;
  std::size_t threads = 1;
  std::vector<Term> setup = {};  // the facts of what this role brought, if the game has set-ups
};

// What a role is told when it must move.
struct Turn {
  std::span<const Move> legal_moves;
  const State* state = nullptr;  // null in a game with hidden information
};

// What a role learns from one step.
struct Observation {
  Move own_move = no_move;
  std::span<const Term> percepts;   // in a game with hidden information
  std::span<const Move> all_moves;  // in any other game
};

// Plays one role through one match. These calls are its only window on that match.
class Agent {
 public:
  Agent() = default;
  Agent(const Agent&) = delete;
  Agent& operator=(const Agent&) = delete;
  virtual ~Agent() = default;

  // The start clock, if the match has one.
  virtual void prepare(const Budget& /*budget*/) {}
  virtual Move choose(const Turn& turn, const Budget& budget) = 0;
  virtual void observe(const Observation& /*observation*/) {}
};

}  // namespace ludex
