#pragma once

#include <string>

#include "tournament/tournament.h"

// What makes a game or an agent the same as it was in an earlier run.
namespace ludex::tournament {

// The option by which one agent names another that searches for it.
inline constexpr std::string_view inner_agent_option = "agent";

Properties properties_of(const TimeControl& control);
// As a user would write it, with the options that differ from their defaults.
std::string agent_text(const AgentSpec& spec);

PlannedGame define_game(const std::string& name, const ReadyGame& game, std::uint64_t seed);
// Its files count by what they hold, so a tournament's folder may be moved. Throws InputError if one is
// missing.
PlannedAgent define_agent(const AgentEntry& entry, const ReadyAgent& agent);

}  // namespace ludex::tournament
