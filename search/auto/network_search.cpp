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
  return std::nullopt;
}

}  // namespace

AgentOption network_search_option() {
  return AgentOption::choice("use", {"trained", "opening", "blend", "puct", "bestfirst", "negascout"},
                             "how it searches with the network; by default as training found best");
}

std::vector<std::string> network_searches(const GameTraits& game, bool takes_turns) {
  if (takes_turns && game.roles.size() == 2 && !game.chance)
    return {"opening", "blend", "bestfirst", "negascout"};
  return {"blend", "puct", "bestfirst"};
}

std::optional<NetworkSearch> search_named(const std::string& search, const std::filesystem::path& network,
                                          const Recipes& recipes) {
  const std::optional<std::string> agent = agent_named(search, recipes);
  if (!agent) return std::nullopt;
  // The text is for reports, and a path might need quoting there.
  return NetworkSearch{AgentSpec(*agent + ",net=...").with("net", network.string()), search == "opening"};
}

std::optional<NetworkSearch> search_with_network(const GameTraits& game, const OptionValues& options,
                                                 const Recipes& recipes) {
  const std::optional<std::filesystem::path> file = net::named_or_own_network(game, options);
  if (!file) return std::nullopt;
  const std::string& use = options.text("use");
  return search_named(use == "trained" ? net::network_for(game, *file)->provenance.search : use, *file,
                      recipes);
}

}  // namespace ludex::automatic
