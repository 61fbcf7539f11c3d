#pragma once

#include <functional>
#include <memory>
#include <stop_token>

#include "match/history.h"
#include "match/referee.h"
#include "search/agent_spec.h"

namespace ludex {

// What an agent made of one turn.
struct Thought {
  Role role = 0;
  Move move = no_move;
  SearchReport report = {};
  Seconds elapsed{};
};

// An agent in one role of a Match. It is shown nothing that its role may not know, unless it is a cheat.
class SeatedAgent {
 public:
  using Maker = std::function<std::unique_ptr<Agent>()>;

  SeatedAgent(const MatchHistory& history, Role role, const TimeControl& control, Agent& agent);
  // No agent can forget, so only this kind of seat can go back to an earlier step. It makes a new agent then.
  SeatedAgent(const MatchHistory& history, Role role, const TimeControl& control, Maker make);

  // Runs the start clock, if there is one and it has not been run.
  void prepare(const std::stop_token& stop = {});
  // The first `steps` steps, of which it may have been told some.
  void tell(std::size_t steps);
  // About the state after `step` steps. `used` is what the role has spent of its clock. With `analyse` it
  // searches even if it has only one move.
  Thought think(std::size_t step, Seconds used, bool analyse = false, const std::stop_token& stop = {});
  // The steps from this one on are no longer those that it may have been told.
  void forget_from(std::size_t step);

 private:
  void start_afresh();

  const MatchHistory& history_;
  Role role_;
  TimeControl control_;
  Maker make_;
  std::unique_ptr<Agent> made_;
  Agent* agent_ = nullptr;
  bool prepared_ = false;
  std::size_t steps_told_ = 0;
  std::size_t first_step_to_ask_ = 0;  // for any earlier one it knows too much, or has already chosen
};

}  // namespace ludex
