#pragma once

#include <optional>
#include <string>

#include "search/agent.h"
#include "search/agent_options.h"

// The option `ignore`, by which agents in one match can follow different parts of a rule file's advice.
namespace ludex::mcts {

AgentOption ignore_option();
std::optional<std::string> objection_to_ignoring(const GameTraits& game, const OptionValues& options);

// The same seat at the game to search, which has the states and moves of its own, and lasts as long as that.
Seat seat_to_search(const Seat& seat, const OptionValues& options);

}  // namespace ludex::mcts
