#pragma once

#include <memory>
#include <optional>
#include <vector>

#include "arena/setups.h"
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

struct MatchRecord {
  Setup setup = {};
  std::vector<JointMove> moves;
  std::vector<int> goals;  // empty if the match broke off
  std::vector<std::optional<std::int32_t>> scores = {};
};

// Plays one match between `agents`, one for each role and null for chance, which draws from `chance`.
// It starts from the set-up in `record`.
// It tells each agent only what its role may know. If it throws, `record` holds the moves so far.
void play_match(StateMachine& machine, std::span<const std::unique_ptr<Agent>> agents,
                const TimeControl& control, Random& chance, MatchRecord& record);

}  // namespace ludex
