#pragma once

#include <filesystem>

#include "search/auto/recipes.h"

// The ways in which `auto` can use a network. Training tries them, and writes the best one's name in the
// file.
namespace ludex::automatic {

// The first keeps the playouts, so it is the safest. `takes_turns` says that the players choose one at a
// time, and each once in a row.
std::vector<std::string> network_searches(const GameTraits& game, bool takes_turns);

// Nothing for a name that this version lacks.
std::optional<AgentSpec> search_named(const std::string& search, const std::filesystem::path& network,
                                      const Recipes& recipes);

// Nothing if the options give no network, or it is not to be trusted.
std::optional<AgentSpec> search_with_network(const GameTraits& game, const OptionValues& options,
                                             const Recipes& recipes);

}  // namespace ludex::automatic
