#include "tests/support/agents.h"

#include "tests/support/files.h"

namespace ludex::test {

Standing series(const Player& player, const std::vector<std::string>& agents, std::uint64_t games,
                std::uint64_t iterations) {
  SeriesPlan plan;
  for (const std::string& agent : agents) plan.agents.emplace_back(agent);
  plan.games = games;
  plan.control.iterations = iterations;
  return play_series(*player.game, plan).front();
}

Player bundled(const std::string& name, const std::map<std::string, std::string>& parameters) {
  const gdl::LoadOptions options{gdl::Notation::automatic, parameters, rulesets_folder() / "library", true};
  return Player(gdl::load_rules(gdl::Source::read(rulesets_folder() / (name + ".gdl")), options),
                circuit_runners().front());
}

}  // namespace ludex::test
