#pragma once

#include "tournament/run/contestant.h"

namespace ludex::tournament {

// Of the deals and the opening, and of one seat's agent.
std::uint64_t seed_of_round(const Plan& plan, MatchId id);
std::uint64_t seed_of_seat(const MatchResult& match, std::size_t seat);

// Plays one match. Under budgets of iterations its result follows from the tournament and `id` alone. What
// goes wrong in it is recorded and not thrown. `machine` is for the pairing's game.
MatchResult play(const Tournament& tournament, MatchId id, StateMachine& machine, Watch& watch);

// For a match whose process is gone.
MatchResult broken_off(const Plan& plan, MatchId id, MatchStatus status, std::optional<std::size_t> seat,
                       std::string detail);

}  // namespace ludex::tournament
