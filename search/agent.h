#pragma once

#include <cstdint>
#include <functional>
#include <limits>
#include <optional>
#include <span>
#include <string>

#include "interpreter/game.h"
#include "search/observation.h"

namespace ludex {

// An agent stops at whichever comes first. With iterations alone, its choice does not depend on the clock.
struct Budget {
  static constexpr std::uint64_t unlimited = std::numeric_limits<std::uint64_t>::max();

  Deadline deadline;
  std::uint64_t iterations = unlimited;
  // If set, a long search calls it now and then, on the caller's thread, with its best move so far.
  std::function<void(Move)> suggest = {};

  // This fraction of the iterations, and of the time that is left.
  [[nodiscard]] Budget share(double fraction) const {
    Budget part = *this;
    if (iterations != unlimited)
      part.iterations = static_cast<std::uint64_t>(static_cast<double>(iterations) * fraction);
    if (deadline.time != Clock::time_point::max() && fraction < 1)
      part.deadline.time = Deadline::after((deadline.time - Clock::now()) * fraction).time;
    return part;
  }
};

// An agent's place in one match.
struct Seat {
  const Game& game;
  Role role = 0;
  std::uint64_t seed = 0;
  std::size_t threads = 1;
  std::vector<Term> setup = {};  // the facts of what this role brought, if the game has set-ups
  // It differs from match to match, but tells nothing of `seed` or the deals, so another program may see it.
  std::uint64_t public_seed = 0;
};

// What a role is told when it must move.
struct Turn {
  std::span<const Move> legal_moves;
  const State* state = nullptr;  // null in a game with hidden information
  // The value is wanted too, so search even where the role has only one move.
  bool analyse = false;
};

// What a search found. Values are for the agent's role, from 0 to 100.
struct SearchReport {
  struct OfMove {
    Move move = no_move;
    std::optional<double> value = {};
    std::uint64_t visits = 0;
    bool proved = false;
    // Where the role should mix its moves, how often it plays this one.
    std::optional<double> probability = {};
  };

  std::optional<double> value;
  bool solved = false;  // the value is exact, under best play
  // It would be solved if the goals had, at every end of the game, the sum that they had at those seen.
  bool looks_solved = false;
  std::uint64_t nodes = 0;
  std::uint64_t playouts = 0;
  std::size_t depth = 0;
  std::vector<OfMove> moves;  // in the order of the legal moves
  std::vector<JointMove> main_line;
  std::string note;  // what else a reader should know, such as that the move came from a book
};

// Plays one role through one match. These calls are its only window on that match. It observes every step,
// whether or not it was asked to choose in it, and its own move there may not be the one that it chose.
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
  // Spare time in a state that is not terminal, as while others think. `state` is as in Turn.
  virtual void ponder(const State* /*state*/, const Budget& /*budget*/) {}

  // Of the latest choice.
  [[nodiscard]] const SearchReport& report() const { return report_; }

 protected:
  SearchReport report_;
};

}  // namespace ludex
