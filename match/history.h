#pragma once

#include <string>
#include <vector>

#include "gdl/source.h"
#include "match/setups.h"
#include "search/agent.h"

namespace ludex {

// Every state and step of one match, from which to tell each role what it saw. moves[n] is made in states[n].
// After a fault of the rules, the step or the state at fault is the last of its list, with nothing after it.
struct MatchHistory {
  // `play_on` is for a match that another program referees. A state at fault then has an empty StateInfo.
  enum class OnFault : std::uint8_t { fail, break_off, play_on };

  // Before the first step.
  MatchHistory(StateMachine& machine, Setup brought, OnFault on_fault = OnFault::fail);
  // Plays a MOVES file through. A bad line throws SourceError.
  MatchHistory(const Game& played, const gdl::Source& source, const Setups& setups,
               OnFault on_fault = OnFault::fail);

  // Throws RuleFault.
  void add(StateMachine& machine, JointMove step);
  void cut_after(std::size_t steps);

  [[nodiscard]] const State& last() const { return states.back(); }
  [[nodiscard]] const StateInfo& position() const { return positions.back(); }
  [[nodiscard]] Observation observation(std::size_t step, Role role) const;

  const Game& game;
  Setup setup;
  std::vector<State> states;
  std::vector<StateInfo> positions;
  std::vector<JointMove> moves;
  std::vector<std::vector<std::vector<Term>>> percepts;  // for each step and role
  std::string fault;                                     // what broke the match off, if anything did

 private:
  void arrive(StateMachine& machine, State state);

  bool plays_on_ = false;
};

}  // namespace ludex
