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

std::string match_text(const Player& player, const std::string& spec, std::uint64_t iterations,
                       std::uint64_t seed, std::size_t threads) {
  std::vector<std::unique_ptr<Agent>> agents;
  for (Role role = 0; role < 2; ++role)
    agents.push_back(AgentSpec(spec).create({*player.game, role, seed + role, threads}));
  TimeControl control;
  control.iterations = iterations;
  Random chance(seed);
  MatchRecord record;
  play_match(*player.machine, agents, control, chance, record);
  std::string text;
  for (const JointMove& moves : record.moves) text += player.text(moves) + "\n";
  return text;
}

Player bundled(const std::string& name, const std::map<std::string, std::string>& parameters) {
  const gdl::LoadOptions options{gdl::Notation::automatic, parameters, rulesets_folder() / "library", true};
  return Player(gdl::load_rules(gdl::Source::read(rulesets_folder() / (name + ".gdl")), options),
                circuit_runners().front());
}

}  // namespace ludex::test
