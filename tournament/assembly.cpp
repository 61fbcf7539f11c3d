#include "tournament/assembly.h"

#include "tournament/definitions.h"
#include "tournament/opening.h"

namespace ludex::tournament {

ReadyGame ready_game(const std::shared_ptr<const Game>& game, const Setups& setups,
                     const TimeControl& control, std::optional<std::uint64_t> opening) {
  ReadyGame ready{game, game->traits().players(), SetupPools(setups), 0, control};
  if (ready.seats.empty()) throw InputError("this game has no role but random, so no agent can play it");
  ready.opening = opening ? *opening : suitable_opening(ready);
  check_opening(ready);
  return ready;
}

std::size_t Assembly::add_game(const std::string& name, const ReadyGame& game) {
  tournament_.plan.games.push_back(define_game(name, game, tournament_.plan.seed));
  tournament_.games.push_back(game);
  return tournament_.games.size() - 1;
}

std::size_t Assembly::add_agent(const std::string& name, const ReadyAgent& agent) {
  if (agent.spec.kind().name == "remote")
    throw UsageError("a remote agent plays only in `match` and `tournament`");
  tournament_.plan.agents.push_back(define_agent({{}, name, "", {}, agent.spec}, agent));
  tournament_.agents.push_back(agent);
  return tournament_.agents.size() - 1;
}

void Assembly::add_challenge(std::size_t game, std::size_t challenger, std::size_t opponent,
                             std::uint64_t rounds) {
  std::vector<std::size_t> lineup(tournament_.games[game].seats.size(), opponent);
  lineup.front() = challenger;
  add({game, lineup, challenger, rounds * lineup.size()});
}

void Assembly::add_self_play(std::size_t game, std::size_t agent, std::uint64_t matches) {
  add({.game = game,
       .lineup = std::vector(tournament_.games[game].seats.size(), agent),
       .challenger = agent,
       .matches = matches,
       .has_rounds = false});
}

void Assembly::add(const Pairing& pairing) {
  for (const std::size_t agent : pairing.agents())
    tournament_.agents[agent].spec.check_suits(tournament_.games[pairing.game].game->traits());
  tournament_.add_pairing(pairing);
}

}  // namespace ludex::tournament
