#include "search/auto/network_search.h"

#include <fmt/format.h>

#include "search/net/model.h"
#include "search/net/net_option.h"

namespace ludex::automatic {
namespace {

// A file holds just a name, so that it can start no agent but these.
std::optional<std::string> agent_named(const std::string& search, const Recipes& recipes) {
  if (search == "bestfirst") return fmt::format("bestfirst:memory={}", recipes.search_mib());
  if (search == "alphabeta") return fmt::format("alphabeta:decisive=1,memory={}", recipes.search_mib());
  if (search == "puct")
    return fmt::format("mcts:transpositions=1,memory={},select=puct,lanes=128", recipes.search_mib());
  if (search == "blend") return recipes.blend();
  return std::nullopt;
}

}  // namespace

std::vector<std::string> network_searches(const GameTraits& game, bool takes_turns) {
  std::vector<std::string> searches = {"blend", "puct", "bestfirst"};
  if (takes_turns && game.roles.size() == 2 && !game.chance) searches.emplace_back("alphabeta");
  return searches;
}

std::optional<AgentSpec> search_named(const std::string& search, const std::filesystem::path& network,
                                      const Recipes& recipes) {
  const std::optional<std::string> agent = agent_named(search, recipes);
  if (!agent) return std::nullopt;
  // The text is for reports, and a path might need quoting there.
  return AgentSpec(*agent + ",net=...").with("net", network.string());
}

std::optional<AgentSpec> search_with_network(const GameTraits& game, const OptionValues& options,
                                             const Recipes& recipes) {
  const std::optional<std::filesystem::path> file = net::named_or_own_network(game, options);
  if (!file) return std::nullopt;
  return search_named(net::network_for(game, *file)->provenance.search, *file, recipes);
}

}  // namespace ludex::automatic
