#pragma once

#include <filesystem>

#include "search/auto/recipes.h"
#include "search/net/network.h"

// The ways in which `auto` can use a network. Training tries them, and writes the best one's name in the
// file.
namespace ludex::automatic {

struct NetworkSearch {
  AgentSpec agent;
  // Playouts say least at the start of a game, so a network that is too weak for the rest may still do that.
  bool only_opens = false;
};

// The option `use`, which overrides the file's choice.
AgentOption network_search_option();

// Those that suit the game, from the one that leans least on the network. `takes_single_turns` says that the
// players choose one at a time, each once in a row.
std::vector<std::string> network_searches(const GameTraits& game, const net::Interface& network,
                                          bool takes_single_turns);

bool needs_the_true_state(const std::string& search);

// Nothing for a name that this version lacks.
std::optional<NetworkSearch> search_named(const std::string& search, const std::filesystem::path& network,
                                          const Recipes& recipes);

// Nothing if the options give no network, or it is not to be trusted.
std::optional<NetworkSearch> search_with_network(const GameTraits& game, const OptionValues& options,
                                                 const Recipes& recipes);

// The same under hidden information. `plain` is what `auto` would use with no network.
std::optional<AgentSpec> hidden_search_with_network(const GameTraits& game, const OptionValues& options,
                                                    const std::string& plain);

}  // namespace ludex::automatic
