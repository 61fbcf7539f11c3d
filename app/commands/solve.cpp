#include <fmt/format.h>

#include "app/commands.h"
#include "app/open_game.h"
#include "base/json.h"
#include "match/study/equilibrium.h"
#include "ui/terminal/progress_bar.h"

namespace ludex::app {
namespace {

Json to_json(const Game& game, const regret::Appraisal& appraisal) {
  Json json = {{"exploitability", appraisal.exploitability()}};
  std::size_t index = 0;
  for (const Role role : game.traits().players()) {
    json["values"][game.role_name(role)] = appraisal.values[index];
    json["best_responses"][game.role_name(role)] = appraisal.best_responses[index++];
  }
  return json;
}

void print_appraisal(const Game& game, const regret::Appraisal& appraisal, std::string_view unit,
                     std::ostream& out) {
  out << fmt::format("\nexploitability {:.4f} by the {}\n{:>10} {:>14}\n", appraisal.exploitability(), unit,
                     "value", "best response");
  std::size_t index = 0;
  for (const Role role : game.traits().players()) {
    out << fmt::format("{:10.4f} {:14.4f}  {}\n", appraisal.values[index], appraisal.best_responses[index],
                       game.role_name(role));
    ++index;
  }
}

void run_solve(const CommonOptions& common, std::uint64_t iterations, Console& console) {
  const OpenGame opened = open_game(common, console);
  const Game& game = *opened.game;
  const std::uint64_t seed = seed_for(common);
  const Equilibrium found =
      approach_equilibrium(game, iterations, seed, ProgressBar(console, "training").callback());
  if (common.json) {
    Json json = to_json(game, found.by_goal);
    if (found.by_score) json["by_score"] = to_json(game, *found.by_score);
    json.update({{"iterations", iterations}, {"information_sets", found.information_sets}, {"seed", seed}});
    return print_json(json, console.out);
  }
  console.out << fmt::format("{} iterations of mccfr met {} information sets, seed {}\n", iterations,
                             found.information_sets, seed);
  print_appraisal(game, found.by_goal, "goal", console.out);
  if (found.by_score) print_appraisal(game, *found.by_score, "score", console.out);
}

}  // namespace

void define_solve(Command& command) {
  auto& iterations = command.keep<std::uint64_t>();
  iterations = 4'000'000;
  command.describe("Train mccfr on a small game, and measure exactly how far it is from an equilibrium",
                   "kuhn_poker");
  command.add_game();
  command.add_count("--iterations", iterations, 0, Command::very_many,
                    "Games to train on (default 4000000); 0 measures random play");
  command.add_engine_options();
  command.add_state_file();
  command.add_seed();
  command.on_run([&](const CommonOptions& common, Console& console) {
    run_solve(common, iterations, console);
    return done;
  });
}

}  // namespace ludex::app
