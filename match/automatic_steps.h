#pragma once

#include <optional>
#include <span>
#include <vector>

#include "interpreter/faults.h"
#include "match/history.h"

// Steps that nobody chooses. To engines and agents they are steps in which no role acts. Records and people
// know only the others, and number only those.
namespace ludex {

bool is_automatic(const gdl::Program& program, const JointMove& moves);
bool is_automatic(const gdl::Program& program, const StateInfo& position);
std::size_t count_chosen(const gdl::Program& program, std::span<const JointMove> steps);

bool is_automatic(const MatchHistory& history, std::size_t step);
// The number by which people know one of its states: how many steps before it were chosen.
std::size_t number_of(const MatchHistory& history, std::size_t state);
// The last state with that number, or one past the end if there is none.
std::size_t state_numbered(const MatchHistory& history, std::size_t number);
// What the role saw in a chosen step and in the automatic ones that belong to it, sorted.
std::vector<Term> percepts_around(const MatchHistory& history, std::size_t step, Role role);

// Adds the automatic steps that come next. Throws RuleFault.
void settle(MatchHistory& history, StateMachine& machine);
// Takes each state through the automatic steps that follow it, and inspects where they lead. Throws
// RuleFault.
void settle_all(StateMachine& machine, std::vector<Successor>& states, std::vector<StateInfo>& positions);

// For a match that has reached the limit of steps in this state: the sentence to blame, if it is automatic
// steps that keep the players from moving.
std::optional<faults::ErrorPlace> find_endless_loop(StateMachine& machine, State state);
// Throws that, or else that the game does not end.
[[noreturn]] void fail_as_endless(StateMachine& machine, const State& state);

}  // namespace ludex
