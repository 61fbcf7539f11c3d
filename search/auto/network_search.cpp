#include "search/auto/network_search.h"

#include <fmt/format.h>

#include "search/net/model.h"
#include "search/net/net_option.h"

namespace ludex::automatic {
namespace {

// A file holds just a name, so that it can start no agent but these.
std::optional<std::string> agent_named(const std::string& search, const Recipes& recipes) {
  const std::size_t memory = recipes.search_mib();
  // It shares the memory with the search that takes over.
  if (search == "opening") return fmt::format("bestfirst:memory={}", memory / 8 + 1);
  if (search == "blend") return recipes.blend();
  if (search == "puct") return fmt::format("mcts:transpositions=1,memory={},select=puct,lanes=128", memory);
  if (search == "bestfirst") return fmt::format("bestfirst:memory={}", memory);
  if (search == "negascout") return fmt::format("negascout:decisive=1,reductions=2,memory={}", memory);
  if (search == "rollouts" || search == "policy") return search;
  return std::nullopt;
}

std::optional<std::string> hidden_agent_named(const std::string& search, const std::string& plain) {
  std::string guided = plain + ",select=puct,final=visits,history=0,c=0.3";
  if (search == "blend") return guided + ",trust=0.5";
  if (search == "puct") return guided;
  if (search == "rollouts" || search == "policy") return search;
  return std::nullopt;
}

// The text is for reports, and a path might need quoting there.
AgentSpec with_network(const std::string& agent, const std::filesystem::path& network) {
  return AgentSpec(agent + (agent.find(':') == std::string::npos ? ":net=..." : ",net=..."))
      .with("net", network.string());
}

std::string search_to_use(const GameTraits& game, const OptionValues& options,
                          const std::filesystem::path& file) {
  const std::string& use = options.text("use");
  return use == "trained" ? net::network_for(game, file)->provenance.search : use;
}

}  // namespace

AgentOption network_search_option() {
  return AgentOption::choice(
      "use", {"trained", "opening", "blend", "puct", "bestfirst", "negascout", "rollouts", "policy"},
      "how it searches with the network; by default as training found best");
}

std::vector<std::string> network_searches(const GameTraits& game, const net::Interface& network,
                                          bool takes_single_turns) {
  // Luck there leaves no games to spare for a choice.
  if (game.hidden_information) return {"rollouts"};
  // A connection game has too many moves for a search of full width.
  if (takes_single_turns && game.roles.size() == 2 && !game.chance && network.board.empty())
    return {"opening", "blend", "bestfirst", "negascout"};
  return {"blend", "puct", "bestfirst"};
}

bool needs_the_true_state(const std::string& search) {
  return search != "trained" && !hidden_agent_named(search, "");
}

std::optional<NetworkSearch> search_named(const std::string& search, const std::filesystem::path& network,
                                          const Recipes& recipes) {
  const std::optional<std::string> agent = agent_named(search, recipes);
  if (!agent) return std::nullopt;
  return NetworkSearch{with_network(*agent, network), search == "opening"};
}

std::optional<NetworkSearch> search_with_network(const GameTraits& game, const OptionValues& options,
                                                 const Recipes& recipes) {
  const std::optional<std::filesystem::path> file = net::named_or_own_network(game, options);
  if (!file) return std::nullopt;
  return search_named(search_to_use(game, options, *file), *file, recipes);
}

std::optional<AgentSpec> hidden_search_with_network(const GameTraits& game, const OptionValues& options,
                                                    const std::string& plain) {
  const std::optional<std::filesystem::path> file = net::named_or_own_network(game, options);
  const std::optional<std::string> agent =
      file ? hidden_agent_named(search_to_use(game, options, *file), plain) : std::nullopt;
  return agent ? std::optional(with_network(*agent, *file)) : std::nullopt;
}

}  // namespace ludex::automatic
