#include "arena/bench.h"

#include <fmt/core.h>

#include "app/json.h"
#include "app/open_game.h"
#include "app/progress_bar.h"

namespace ludex::app {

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

}  // namespace ludex::app
