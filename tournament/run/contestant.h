#pragma once

#include <atomic>
#include <map>
#include <memory>

#include "tournament/move_log.h"
#include "tournament/opening.h"
#include "tournament/tournament.h"

namespace ludex::tournament {

// Whose code is running in a worker. It lies in memory that outlives the worker, so that a crash or a hang
// can be put down to one agent.
struct Watch {
  static constexpr int nobody = -1;

  std::atomic<int> seat = nobody;
  std::atomic<Clock::time_point> due = Clock::time_point::max();
};

// What the seats of one match share.
struct MatchContext {
  const Tournament& tournament;
  const ReadyGame& game;
  const MatchRecord& record;
  MatchResult& result;
  Watch& watch;
  Opening opening{0, 0};
  // The seat whose call threw.
  std::optional<std::size_t> thrower = {};
  // By step and seat, for the moves that were not forced.
  std::map<std::pair<std::size_t, std::size_t>, MoveNote> notes = {};
};

// Makes the agent for a seat, inside another that plays the opening for it, gives it its
// own budget, keeps the watch, and notes what the referee does not.
std::unique_ptr<Agent> make_contestant(MatchContext& match, std::size_t seat, std::uint64_t seed);

}  // namespace ludex::tournament
