#include <fmt/format.h>

#include <csignal>
#include <utility>

#include "app/commands.h"
#include "app/open_game.h"
#include "app/report_json.h"
#include "base/build.h"
#include "base/json.h"
#include "tournament/report/formats.h"
#include "tournament/run/rerun.h"
#include "tournament/run/run.h"
#include "tournament/spec/entries.h"
#include "ui/terminal/progress_bar.h"

namespace ludex::app {
namespace {

struct TournamentOptions {
  std::string file;
  std::optional<std::string> database;
  std::optional<std::string> build;
  std::optional<std::string> rerun;
  std::optional<std::size_t> jobs;
  tournament::Overrides overrides;
  bool dry_run = false;
  bool retry_failed = false;
};

tournament::Spec read_file(const CommonOptions& common, const TournamentOptions& options) {
  tournament::Overrides overrides = options.overrides;
  overrides.seed = common.seed;
  return read_spec(gdl::Source::read(options.file), overrides);
}

void print_plan(const tournament::Plan& plan, std::ostream& out) {
  out << report::printable(plan.title) << ", seed " << plan.seed << '\n';
  report::write_text(report::plan_table(plan), out);
}

void print_rerun(const tournament::Rerun& rerun, const std::string& id, bool as_json, Console& console) {
  if (as_json) {
    return print_json({{"id", id},
                       {"same", rerun.is_same},
                       {"status", name_of(rerun.fresh.status)},
                       {"goals", rerun.fresh.goals()},
                       {"moves", rerun.fresh.moves}},
                      console.out);
  }
  console.out << rerun.fresh.moves;
  std::string verdict = rerun.is_same ? "went just as it did before" : "went differently";
  if (!rerun.is_same && rerun.is_timed) {
    verdict += ", as a timed match may";
  } else if (!rerun.is_same && rerun.stored.build != program_build()) {
    verdict += fmt::format("; it was played by the build {}", report::printable(rerun.stored.build));
  }
  console.err << fmt::format("ludex: {} {}\n", id, verdict);
}

ExitStatus run_tournament(const CommonOptions& common, const TournamentOptions& options, Console& console) {
  const std::unique_ptr<tournament::Cluster> cluster =
      tournament::Cluster::join(program_folder() / "ludex-mpi");
  if (cluster && cluster->rank() > 0) {
    assist(*cluster, [&] { return prepare(read_file(common, options), bundled_rulesets()); });
    return done;
  }

  const tournament::Spec spec = read_file(common, options);
  tournament::Tournament ready =
      prepare(spec, bundled_rulesets(), ProgressBar(console, "compiling").callback());
  const auto say_notices = [&] {
    for (const std::string& text : std::exchange(ready.notices, {}))
      console.err << "ludex: " << report::printable(text) << '\n';
  };
  say_notices();
  if (options.dry_run) {
    (common.json ? print_plan_as_json : print_plan)(ready.plan, console.out);
    return done;
  }

  RunSummary summary{options.database.value_or(default_database(spec))};
  if (options.rerun) {
    const auto id = tournament::RowId::read(*options.rerun);
    print_rerun(rerun(ready, tournament::Store(summary.database, options.build), id), id.text(), common.json,
                console);
    return done;
  }

  // A limit on the size of files is then an error like a full disk.
  std::signal(SIGXFSZ, SIG_IGN);
  tournament::Store store(summary.database, ready.plan, options.build, ready.notices);
  say_notices();
  if (options.retry_failed) store.forget_failures();
  {
    ProgressBar bar(console, "playing");
    const auto say = [&](const std::string& text) { bar.say("ludex: " + report::printable(text)); };
    summary.played = run(ready, store, {options.jobs, cluster.get(), say, bar.logging_callback()});
  }

  const report::Report report = report::make_report(store);
  if (common.json) {
    print_report_as_json(report, summary, console.out);
  } else {
    report::write_text(report, console.out);
    console.out << fmt::format("\nPlayed {} now. All are in {}.\n", summary.played, summary.database);
  }
  if (std::ranges::count(report.failures, tournament::MatchStatus::rule_fault, &report::Failure::status) == 0)
    return done;
  console.err << "ludex: some matches are void, since their rules are at fault; `ludex check` looks for such "
                 "faults\n";
  return bad_input;
}

}  // namespace

void define_tournament(Command& command) {
  auto& options = command.keep<TournamentOptions>();
  tournament::Overrides& overrides = options.overrides;
  command.describe("Play the tournament that a TOML file describes, or go on with it",
                   "ladder.toml --db ladder.db");
  command.add_text("SPEC", "", options.file, "The tournament file");
  command.add_text("--db", "FILE", options.database,
                   "Where the matches are stored (default: beside SPEC, as .db)");
  command.add_count("--jobs", options.jobs, 1, Command::most_threads,
                    "Matches at a time (default: one for each core)");
  command.add_text("--setting", "NAME", overrides.setting,
                   "One of the file's [settings] (default: the first)");
  command.add_flag("--dry-run", options.dry_run, "Check the file and list its pairings, but play nothing");
  command.add_flag("--retry-failed", options.retry_failed, "Play again the matches that broke off");
  command.add_text(
      "--rerun", "ID", options.rerun,
      "Have the agents play one stored match again, such as p1m0, and print its moves; nothing is stored");
  command.add_text("--build", "LABEL", options.build,
                   "Go on with the matches of this earlier build of Ludex, and pool the new ones with them");
  command.add_count("--matches", overrides.matches, 1, tournament::most_matches,
                    "For each game and pairing, in place of the file's");
  command.add_time_control(overrides.control, std::nullopt);
  command.add_count("--threads", overrides.threads, 1, Command::most_threads,
                    "Threads for each agent, in place of the file's");
  command.add_seed();
  command.on_run([&](const CommonOptions& common, Console& console) {
    return run_tournament(common, options, console);
  });
}

}  // namespace ludex::app
