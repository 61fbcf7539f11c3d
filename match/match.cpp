#include "match/match.h"

#include "base/assert.h"
#include "match/seats.h"

namespace ludex {

SeatedAgent& Match::seat(Role role, Agent& agent, const TimeControl& control) {
  return seats_.emplace_back(history_, role, control, agent);
}

SeatedAgent& Match::seat(const AgentSpec& spec, Seat seat, const TimeControl& control) {
  seat.setup = own_part(history_.setup, history_.game, seat.role);
  return seats_.emplace_back(history_, seat.role, control, [spec, seat] { return spec.create(seat); });
}

JointMove Match::joint_move(const std::map<Role, Move>& chosen, Random& chance) const {
  LUDEX_ASSERT(!history_.position().terminal);
  JointMove moves;
  for (const Choices& choices : history_.position().choices) {
    const auto choice = chosen.find(moves.size());
    moves.push_back(choice != chosen.end() ? choice->second : choices.moves[choices.draw(chance)]);
  }
  return moves;
}

void Match::tell_agents() {
  for (SeatedAgent& agent : seats_) agent.tell(length());
}

void Match::take_back_to(std::size_t steps) {
  LUDEX_ASSERT(steps <= length());
  history_.cut_after(steps);
  for (SeatedAgent& agent : seats_) agent.forget_from(steps);
}

}  // namespace ludex
