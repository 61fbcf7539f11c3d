#pragma once

#include <optional>
#include <string>

#include "interpreter/game.h"
#include "search/agent_options.h"

// The option `ignore`, by which agents in one match can follow different parts of a rule file's advice.
namespace ludex::mcts {

AgentOption ignore_option();
std::optional<std::string> objection_to_ignoring(const GameTraits& game, const OptionValues& options);

// The game to search. Its states and moves are those of `game`, and it lasts as long as that does.
const Game& game_to_search(const Game& game, const OptionValues& options);

}  // namespace ludex::mcts
