#include "arena/perft.h"

#include <fmt/core.h>

#include "app/json.h"
#include "app/open_game.h"
#include "app/progress_bar.h"

namespace ludex::app {

void run_perft(const CommonOptions& common, std::size_t depth, Console& console) {
  const OpenGame opened = open_game(common, console);
  const std::shared_ptr<const Game>& game = opened.game;
  const std::uint64_t nodes =
      perft(*game, depth, ProgressBar(console, "counting").callback(), opened.setups.first());
  if (common.json)
    return print_json({{"depth", depth}, {"nodes", nodes}, {"engine", game->engine()}}, console.out);
  console.out << fmt::format("depth {}: {} nodes\n", depth, nodes);
}

}  // namespace ludex::app
