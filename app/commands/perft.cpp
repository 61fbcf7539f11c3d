#include "match/study/perft.h"

#include <fmt/format.h>

#include "app/commands.h"
#include "app/open_game.h"
#include "base/json.h"
#include "ui/terminal/progress_bar.h"

namespace ludex::app {
namespace {

void run_perft(const CommonOptions& common, std::size_t depth, Console& console) {
  const OpenGame opened = open_game(common, console);
  const std::shared_ptr<const Game>& game = opened.game;
  const std::uint64_t nodes =
      perft(*game, depth, ProgressBar(console, "counting").callback(), opened.setups.first());
  if (common.json)
    return print_json({{"depth", depth}, {"nodes", nodes}, {"engine", game->engine()}}, console.out);
  console.out << fmt::format("depth {}: {} nodes\n", depth, nodes);
}

}  // namespace

void define_perft(Command& command) {
  auto& depth = command.keep<std::size_t>();
  command.describe("Count the move sequences of a given length", "connect_four 7");
  command.add_game();
  command.add_count("DEPTH", depth, 0, limits::match_steps, "The number of joint moves");
  command.add_engine_options();
  command.add_state_file();
  command.on_run([&](const CommonOptions& common, Console& console) {
    run_perft(common, depth, console);
    return done;
  });
}

}  // namespace ludex::app
