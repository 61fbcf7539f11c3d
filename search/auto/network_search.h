#pragma once

#include "search/auto/recipes.h"

// The ways in which `auto` can use a network. Training tries them, and writes the best one's name in the
// file.
namespace ludex::automatic {

// `takes_turns` says that the players choose one at a time, and each once in a row.
std::vector<std::string> network_searches(const GameTraits& game, bool takes_turns);

// Nothing if the options give no network, or it is not to be trusted.
std::optional<AgentSpec> search_with_network(const GameTraits& game, const OptionValues& options,
                                             const Recipes& recipes);

}  // namespace ludex::automatic
