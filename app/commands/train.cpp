#include <fmt/format.h>

#include "app/commands.h"
#include "app/open_game.h"
#include "base/json.h"
#include "learn/train/training.h"
#include "search/net/net_option.h"
#include "ui/terminal/progress_bar.h"

namespace ludex::app {
namespace {

struct TrainOptions {
  std::string output;
  std::optional<std::string> from;
  std::optional<Seconds> time;
  std::optional<std::uint64_t> games;
  std::optional<std::size_t> threads;
  Seconds progress = ProgressBar::usual_interval;
};

void print_training_as_json(const train::TrainingPlan& plan, const train::TrainingResult& result,
                            std::ostream& out) {
  Json curve = Json::array();
  for (const auto& [games, goal] : result.curve)
    curve.push_back({{"games", games}, {"mean_goal", goal.value}, {"low", goal.low}, {"high", goal.high}});
  const train::Assessment& assessment = result.assessment;
  Json against = {{"score", assessment.score.value}, {"low", assessment.score.low},
                  {"high", assessment.score.high},   {"games", assessment.games},
                  {"search", assessment.search},     {"trusted", !result.search.empty()}};
  if (assessment.control.per_move) against["seconds_per_move"] = assessment.control.per_move->count();
  if (assessment.control.iterations) against["iterations"] = *assessment.control.iterations;
  print_json({{"games", result.games},
              {"seconds", result.time.count()},
              {"output", plan.output.string()},
              {"games_in_all", result.games_in_all},
              {"kept_the_start", result.kept_the_start},
              {"against_auto", against},
              {"curve", curve},
              {"threads", result.threads},
              {"seed", plan.seed}},
             out);
}

void draw_curve(const std::vector<train::CurvePoint>& curve, std::ostream& out) {
  constexpr std::size_t width = 40;
  if (curve.empty()) return;
  const auto highest =
      std::ranges::max(curve, {}, [](const train::CurvePoint& point) { return point.goal.value; });
  out << "\n     games  mean goal against the last network, with little or no search\n";
  for (const auto& [games, goal] : curve) {
    const auto length =
        static_cast<std::size_t>(std::lround(width * goal.value / std::max(highest.goal.value, 1.0)));
    out << fmt::format("{:10}  {:<{}} {:5.1f} ({:.0f} to {:.0f})\n", games, std::string(length, '#'), width,
                       goal.value, goal.low, goal.high);
  }
}

void print_training_as_text(const GameTraits& game, const train::TrainingPlan& plan,
                            const train::TrainingResult& result, std::ostream& out) {
  const std::string output = plan.output.string();
  out << fmt::format("Played {} game{} in {:.0f} s on {} thread{}, seed {}, and wrote {}\n", result.games,
                     result.games == 1 ? "" : "s", result.time.count(), result.threads,
                     result.threads == 1 ? "" : "s", plan.seed, output);
  draw_curve(result.curve, out);
  if (result.kept_the_start)
    out << "The network that it started from was the better, so the file keeps that\n";
  const train::Assessment& assessment = result.assessment;
  const TimeControl& control = assessment.control;
  out << fmt::format(
             "\nWith it, auto scored {:.0f}% against auto without it (95% interval {:.0f} to {:.0f})\n",
             assessment.score.value, assessment.score.low, assessment.score.high)
      << fmt::format("That was in {} games at {} a move, searching by {}\n", assessment.games,
                     control.per_move ? fmt::format("{:.0f} ms", 1000 * control.per_move->count())
                                      : fmt::format("{} iterations", *control.iterations),
                     assessment.search);
  std::error_code ignored;
  if (!assessment.is_telling()) out << "Those are too few games to tell\n";
  if (result.search.empty()) {
    out << "No gain is shown, so auto will play without it. The same command trains it further\n";
  } else if (equivalent(plan.output, net::own_network_path(game), ignored)) {
    out << "It lies beside the rule file, so auto now plays with it\n";
  } else {
    out << fmt::format("Play with it as auto:net={}\n", output);
  }
}

void run_train(const CommonOptions& common, const TrainOptions& options, Console& console) {
  if (options.output.empty())
    throw UsageError("train needs --output FILE, the network to make or to improve");
  if (options.time.has_value() == options.games.has_value())
    throw UsageError("train needs either --time T, such as 10m, or --games N");
  std::unique_ptr<tournament::Cluster> cluster = tournament::Cluster::join(program_folder() / "ludex-mpi");
  const OpenGame opened = open_game(common, console);
  if (cluster && cluster->rank() > 0) return train::assist_in_training(*cluster, *opened.game, opened.setups);
  train::Ranks ranks(std::move(cluster), opened.game->traits(), options.threads);
  train::TrainingPlan plan{options.output, options.from,     options.time,
                           options.games,  seed_for(common), opened.setups};
  const train::TrainingResult result = [&] {
    ProgressBar bar(console, "training");
    plan.progress = bar.logging_callback(options.progress);
    plan.say = [&](const std::string& line) { bar.say("ludex: " + line); };
    return train::train_network(*opened.game, plan, ranks);
  }();
  if (common.json) return print_training_as_json(plan, result, console.out);
  print_training_as_text(opened.game->traits(), plan, result, console.out);
}

}  // namespace

void define_train(Command& command) {
  auto& options = command.keep<TrainOptions>();
  command.describe("Learn a game by self-play, and write a network for the agents",
                   "reversi --time 5m --output reversi.safetensors");
  command.add_game();
  command.add_text("--output", "FILE", options.output,
                   "The network; if it is there already, training goes on from it");
  command.add_duration("--time", options.time, "How long to take, with the closing matches");
  command.add_count("--games", options.games, 1, Command::very_many,
                    "Games to learn from, in place of --time; a seed then repeats the run");
  command.add_text("--from", "FILE", options.from, "Start from this network, which may be for other rules");
  command.add_count("--threads", options.threads, 1, Command::most_threads,
                    "Threads, for each rank under mpirun (default: every core)");
  command.add_duration("--progress", options.progress,
                       "How often a log gets a line of progress (default 1m)");
  command.add_engine_options();
  command.add_state_file();
  command.add_seed();
  command.on_run([&](const CommonOptions& common, Console& console) {
    run_train(common, options, console);
    return done;
  });
}

}  // namespace ludex::app
