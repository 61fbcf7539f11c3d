#pragma once

#include <chrono>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "match/setups.h"
#include "search/agent.h"

namespace ludex {

// What each agent may spend. An agent stops at the first of those given.
struct TimeControl {
  std::optional<Seconds> per_move;
  std::optional<Seconds> per_game;
  std::optional<std::uint64_t> iterations;  // for each move
  std::optional<Seconds> start_clock;
};

// Starts the clock for a move. `used` is what the role has spent on its earlier ones.
Budget budget_for_move(const TimeControl& control, Seconds used);

// Why an answer from outside did not count.
struct Miss {
  enum class Kind : std::uint8_t { late, illegal, unreachable };

  Kind kind = Kind::late;
  std::string detail = {};  // the illegal move, or what became of the connection
};

// An agent that thinks in another process. It is asked in every step, even one in which it does not act, and
// at the same time as the others. If it misses, the referee plays a random legal move for it.
class OutsideAgent : public Agent {
 public:
  struct Answer {
    Move move = no_move;
    std::optional<Miss> miss = {};
    Seconds time{};
  };

  // Each `send` returns at once, and its `await` follows.
  virtual void send_start(const TimeControl& control) = 0;
  virtual std::optional<Miss> await_start() = 0;
  virtual void send_turn() = 0;
  virtual Answer await_move(std::span<const Move> legal_moves) = 0;
  // It has observed the last step.
  virtual void finish() = 0;

  // Only a referee can ask it, so this throws UsageError.
  Move choose(const Turn& turn, const Budget& budget) final;
};

// What one role's agent spent on a match, apart from the start clock.
struct Effort {
  std::uint64_t moves = 0;  // that it was asked to choose, forced ones included
  Seconds time{};
  std::uint64_t nodes = 0;
  std::uint64_t playouts = 0;
  std::uint64_t substituted = 0;  // moves that the referee made for it
};

struct Incident {
  std::optional<std::size_t> step;  // from 0; none for the start
  Role role = 0;
  Miss miss;
};

struct MatchRecord {
  Setup setup = {};
  std::vector<JointMove> moves;
  std::vector<int> goals;  // empty if the match broke off
  std::vector<std::optional<std::int32_t>> scores = {};
  std::vector<Effort> efforts = {};  // for each role
  std::vector<Incident> incidents = {};
  std::vector<std::chrono::system_clock::time_point> times = {};  // when each state was reached
};

// Plays one match between `agents`, one for each role and null for chance, which draws from `chance`.
// It starts from the set-up in `record`.
// It tells each agent only what its role may know. If it throws, `record` holds the moves so far.
// A request to stop ends the search in hand, and throws Cancelled.
void play_match(StateMachine& machine, std::span<const std::unique_ptr<Agent>> agents,
                const TimeControl& control, Random& chance, MatchRecord& record,
                const std::stop_token& stop = {});

}  // namespace ludex
