#pragma once

#include <deque>
#include <map>

#include "match/seated_agent.h"

namespace ludex {

// One match, which its owner takes a step at a time: the referee, a table with people at it, or a player that
// follows a manager. It holds the history, from which each of its agents is told what that role may observe.
class Match {
 public:
  // The machine must outlive the match, or last until `use` is given another.
  Match(StateMachine& machine, MatchHistory history) : machine_(&machine), history_(std::move(history)) {}
  Match(const Match&) = delete;
  Match& operator=(const Match&) = delete;

  [[nodiscard]] const MatchHistory& history() const { return history_; }
  [[nodiscard]] std::size_t length() const { return history_.moves.size(); }

  // Both seats last as long as the match. A role may have several, as when a person is advised.
  SeatedAgent& seat(Role role, Agent& agent, const TimeControl& control);
  // Its agent is made from `spec`, and made again whenever it must forget.
  SeatedAgent& seat(const AgentSpec& spec, Seat seat, const TimeControl& control);

  // The next joint move. It is drawn for each role that has not chosen, by the odds if it has any.
  [[nodiscard]] JointMove joint_move(const std::map<Role, Move>& chosen, Random& chance) const;
  // Throws RuleFault. The history then ends with the step at fault, until that is taken back.
  void step(JointMove moves) { history_.add(*machine_, std::move(moves)); }
  // Otherwise an agent is told the steps only when it is asked for a move.
  void tell_agents();
  void take_back_to(std::size_t steps);

  // A machine of another engine for the same rules.
  void use(StateMachine& machine) { machine_ = &machine; }

 private:
  StateMachine* machine_;
  MatchHistory history_;
  std::deque<SeatedAgent> seats_;
};

}  // namespace ludex
