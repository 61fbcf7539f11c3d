#pragma once

#include <memory>
#include <stop_token>

#include "match/history.h"
#include "match/referee.h"
#include "search/agent_spec.h"

namespace ludex::table {

// What an agent made of one turn.
struct Thought {
  Role role = 0;
  Move move = no_move;
  SearchReport report = {};
  Seconds elapsed{};
};

// An agent in one role of a match that may be wound back. It is told the steps only when it is asked for a
// move, and only what its role may know. No agent can forget, so a new one takes over after an undo.
class SeatedAgent {
 public:
  // Throws InputError if the agent does not suit the game.
  SeatedAgent(AgentSpec spec, const MatchHistory& history, Role role, std::uint64_t seed, std::size_t threads,
              const TimeControl& control);

  // About the state after `step` steps. `used` is what the role has spent of its clock. With `analyse` it
  // searches even if it has only one move.
  Thought think(std::size_t step, Seconds used, bool analyse, const std::stop_token& stop);
  // The steps from this one on are no longer those that it may have been told.
  void forget_from(std::size_t step);

 private:
  void start_afresh();

  AgentSpec spec_;
  const MatchHistory& history_;
  Seat seat_;
  TimeControl control_;
  std::unique_ptr<Agent> agent_;
  bool prepared_ = false;
  std::size_t observed_ = 0;  // how many steps it has been told
  bool asked_ = false;        // for a move, since the last of those
};

}  // namespace ludex::table
