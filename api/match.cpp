#include <ludex/match.h>

#include "api/internals.h"
#include "match/series.h"

namespace ludex::api {

std::vector<Standing> play_matches(const Game& game, const std::vector<std::string>& agents,
                                   const MatchOptions& options) {
  if (options.games == 0 || options.threads == 0 || options.iterations == 0U ||
      (options.time && !(options.time->count() > 0))) {
    throw Error("the games, the threads, the iterations and the time must each be more than 0");
  }
  TimeControl control{options.time, {}, options.iterations, {}};
  if (!options.time && !options.iterations) control.per_move = std::chrono::milliseconds(100);
  return with_public_errors([&] {
    const auto& parts = Internals::parts(game);
    SeriesPlan plan{{},           options.games,         control,     options.threads,
                    options.seed, options.record_folder, parts.setups};
    for (const std::string& agent : agents) plan.agents.emplace_back(agent);
    std::vector<Standing> standings;
    for (const ludex::Standing& found : play_series(*parts.game, plan))
      standings.push_back(
          {agents[standings.size()], found.mean_goal(), found.wins, found.draws, found.losses});
    return standings;
  });
}

}  // namespace ludex::api
