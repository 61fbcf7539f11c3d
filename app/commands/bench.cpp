#include "match/study/bench.h"

#include <fmt/format.h>

#include "app/commands.h"
#include "app/open_game.h"
#include "base/json.h"
#include "ui/terminal/progress_bar.h"

namespace ludex::app {
namespace {

void run_bench(const CommonOptions& common, BenchPlan plan, Console& console) {
  const Clock::time_point start = Clock::now();
  const OpenGame opened = open_game(common, console);
  const std::shared_ptr<const Game>& game = opened.game;
  const double setup = Seconds(Clock::now() - start).count();
  plan.seed = seed_for(common);
  plan.setups = opened.setups;
  const BenchResult result = bench(*game, plan, ProgressBar(console, "playing").callback());

  const auto playouts = static_cast<double>(result.playouts);
  const auto steps = static_cast<double>(result.steps);
  const double seconds = result.elapsed.count();
  std::vector<double> mean_goals;
  for (const std::uint64_t sum : result.goal_sums) mean_goals.push_back(static_cast<double>(sum) / playouts);

  if (common.json) {
    return print_json({{"engine", game->engine()},
                       {"isa", game->instruction_set()},
                       {"setup_s", setup},
                       {"playouts_per_s", playouts / seconds},
                       {"states_per_s", steps / seconds},
                       {"mean_length", steps / playouts},
                       {"mean_goals", mean_goals},
                       {"playouts", result.playouts},
                       {"seed", plan.seed}},
                      console.out);
  }
  console.out << fmt::format("{}, set up in {:.2f} s\n", describe_engine(*game), setup)
              << fmt::format("{:14.0f} playouts a second\n", playouts / seconds)
              << fmt::format("{:14.0f} states a second\n", steps / seconds)
              << fmt::format("{:14.3f} steps in a playout\n", steps / playouts);
  for (Role role = 0; role < mean_goals.size(); ++role) {
    console.out << fmt::format("{:14.3f} mean goal of {}\n", mean_goals[role], game->role_name(role));
  }
}

}  // namespace

void define_bench(Command& command) {
  auto& plan = command.keep<BenchPlan>();
  command.describe("Measure the speed of random playouts", "connect_four --seconds 2");
  command.add_game();
  command.add_duration("--seconds", plan.duration, "How long to play (default 1)");
  command.add_count("--threads", plan.threads, 1, Command::most_threads, "Threads (default 1)");
  command.add_count("--lanes", plan.lanes, 1, Command::very_many, "Play at most this many games at a time");
  command.add_engine_options();
  command.add_state_file();
  command.add_seed();
  command.on_run([&](const CommonOptions& common, Console& console) {
    run_bench(common, plan, console);
    return done;
  });
}

}  // namespace ludex::app
