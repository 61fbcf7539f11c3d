#include <fmt/format.h>

#include "app/commands.h"
#include "app/open_game.h"
#include "app/table_json.h"
#include "tournament/assembly.h"
#include "tournament/report/formats.h"
#include "tournament/run/tuning/tuner.h"
#include "tournament/spec/entries.h"
#include "ui/terminal/progress_bar.h"

namespace ludex::app {
namespace {

struct TuneOptions {
  std::string agent;
  std::vector<std::string> varied;
  std::vector<std::string> other_games;
  std::optional<std::string> opponent;
  std::uint64_t games = 2000;
  std::uint64_t confirming = 400;
  std::optional<std::uint64_t> opening;
  std::optional<std::size_t> jobs;
  std::size_t threads = 1;
  TimeControl control;
};

std::string verdict_on(const tournament::Tuning& tuning) {
  return tuning.gain.low > 0 ? "better" : tuning.gain.high < 0 ? "worse" : "undecided";
}

report::ReportTable values_table(const tournament::TuningPlan& plan, const tournament::Tuning& tuning) {
  using report::Column;
  report::ReportTable table{"During the search",
                            {Column::text("option", "option"), Column::text("value", "value"),
                             Column::count("rounds", "rounds"), Column::share("score", "score %")}};
  for (std::size_t option = 0; option < plan.space.size(); ++option) {
    for (std::size_t value = 0; value < plan.space[option].values.size(); ++value) {
      const statistics::Tally& tally = tuning.scores_by_value[option][value];
      table.rows.push_back({plan.space[option].name, plan.space[option].values[value], tally.rounds(),
                            tally.rounds() > 0 ? report::Cell(estimate_mean(tally)) : report::Cell()});
    }
  }
  return table;
}

report::ReportTable confirmation_table(const tournament::Tuning& tuning) {
  using report::Column;
  return {"On fresh matches",
          {Column::count("games", "matches"), Column::share("score", "score %"),
           Column::share("untuned_score", "untuned %").if_any(), Column::share("gain", "gain"),
           Column::text("verdict", "verdict")},
          {{report::cell_of(tuning.confirming_matches), tuning.score, report::cell_of(tuning.untuned_score),
            tuning.gain, verdict_on(tuning)}}};
}

void print_tuning_as_json(const tournament::TuningPlan& plan, const tournament::Tuning& tuning,
                          std::ostream& out) {
  print_json({{"agent", tuning.best},
              {"options", properties_as_json(tuning.options)},
              {"opponent", plan.opponent.value_or(plan.agent).spec.text()},
              {"method", "ntbea"},
              {"games", tuning.searching_matches},
              {"points_tried", tuning.points_tried},
              {"values", rows_as_json(values_table(plan, tuning))},
              {"confirmation", rows_as_json(confirmation_table(tuning)).front()},
              {"seed", plan.seed}},
             out);
}

void print_tuning_as_text(const tournament::TuningPlan& plan, const tournament::Tuning& tuning,
                          std::ostream& out) {
  out << fmt::format("NTBEA tried {} settings in {} matches against {}, seed {}. Ranges are 95% intervals.\n",
                     tuning.points_tried, tuning.searching_matches,
                     report::printable(plan.opponent.value_or(plan.agent).spec.text()), plan.seed);
  report::write_text(values_table(plan, tuning), out);
  report::write_text(confirmation_table(tuning), out);
  const std::string verdict = verdict_on(tuning);
  out << fmt::format("\nThe best found is {}\nIt is {} than {}.\n", report::printable(tuning.best),
                     verdict == "undecided" ? "not shown to be better" : verdict,
                     report::printable(plan.agent.spec.text()));
}

void run_tune(const CommonOptions& common, const TuneOptions& options, Console& console) {
  tournament::TuningPlan plan{{AgentSpec(options.agent), {}, options.threads},
                              {},
                              {},
                              {},
                              options.games,
                              options.confirming,
                              seed_for(common)};
  if (options.opponent) plan.opponent = {AgentSpec(*options.opponent), {}, options.threads};
  if (options.varied.empty()) throw UsageError("say which options to tune, as in --vary c=0.05..2");
  for (const std::string& text : options.varied)
    plan.space.push_back(tournament::variation_of(plan.agent.spec, text));

  const auto add_game = [&](const CommonOptions& how) {
    const OpenGame opened = open_game(how, console);
    plan.games.emplace_back(
        std::filesystem::path(how.game).stem(),
        tournament::ready_game(opened.game, opened.setups, options.control, options.opening));
  };
  add_game(common);
  for (const std::string& game : options.other_games) {
    CommonOptions other = common;
    other.game = game;
    other.parameters = other.setups = {};
    other.state_file.reset();
    add_game(other);
  }
  const tournament::Tuning tuning = [&] {
    ProgressBar bar(console, "tuning");
    const auto say = [&](const std::string& text) { bar.say("ludex: " + report::printable(text)); };
    return tune(plan, {options.jobs, nullptr, say, bar.logging_callback()});
  }();
  (common.json ? print_tuning_as_json : print_tuning_as_text)(plan, tuning, console.out);
}

}  // namespace

void define_tune(Command& command) {
  auto& options = command.keep<TuneOptions>();
  command.describe("Search for an agent's best options, and confirm them on fresh games",
                   "hex mcts --vary c=0.02..2 --vary amaf --iterations 200");
  command.add_game();
  command.add_text("AGENT", "", options.agent, "The agent to tune, with any options that stay fixed");
  command.add_optional_texts(
      "--vary", "NAME[=VALUES]", options.varied,
      "An option and its values, such as c=0.1,0.5 or c=0.05..2; a flag or a choice needs none");
  command.add_text("--against", "AGENT", options.opponent,
                   "Who has the other seats (default: AGENT, untuned)");
  command.add_optional_texts("--also", "GAME", options.other_games,
                             "Another game to tune on, with its default parameters");
  command.add_count("--games", options.games, 1, tournament::most_matches,
                    "Games for the search (default 2000)");
  command.add_count("--confirm", options.confirming, 1, 10'000'000,
                    "Fresh games for the winner (default 400)");
  command.add_time_control(options.control, "10ms");
  command.add_count("--opening", options.opening, 0, limits::match_steps,
                    "Steps with a choice that are first played at random (default: as in a tournament)");
  command.add_count("--jobs", options.jobs, 1, Command::most_threads,
                    "Games at a time (default: one for each core)");
  command.add_count("--threads", options.threads, 1, Command::most_threads,
                    "Threads for each agent (default 1)");
  command.add_engine_options();
  command.add_state_file();
  command.add_seed();
  command.on_run([&](const CommonOptions& common, Console& console) {
    run_tune(common, options, console);
    return done;
  });
}

}  // namespace ludex::app
