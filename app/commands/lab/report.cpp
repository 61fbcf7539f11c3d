#include <fmt/format.h>
#include <fmt/ranges.h>

#include <csignal>
#include <fstream>
#include <map>
#include <sstream>

#include "app/commands.h"
#include "app/commands/lab/stored_rules.h"
#include "app/open_game.h"
#include "app/report_json.h"
#include "base/json.h"
#include "base/spelling.h"
#include "base/write_file.h"
#include "search/net/net_option.h"
#include "search/net/network_file.h"
#include "tournament/report/formats.h"
#include "tournament/report/topics/luck.h"
#include "tournament/spec/spec.h"

namespace ludex::app {
namespace {

namespace fs = std::filesystem;

struct ReportOptions {
  std::string file;
  std::string format;
  std::string table;
  std::optional<std::string> output;
  std::optional<std::string> paper;
  std::optional<std::string> anchor;
  std::optional<std::string> setting;
  std::optional<std::string> build;
  bool luck = false;
  std::optional<std::string> network;
};

std::string extension_of(const std::string& file) { return lower_case(fs::path(file).extension().string()); }

std::string format_for(const CommonOptions& common, const ReportOptions& options) {
  const std::map<std::string, std::string> by_extension = {
      {".csv", "csv"}, {".json", "json"}, {".tex", "latex"}, {".html", "html"}, {".htm", "html"}};
  const auto implied = by_extension.find(extension_of(options.output.value_or("")));
  std::string format = common.json ? "json" : options.format;
  if (!options.format.empty() && format != options.format) throw UsageError("give either --json or --format");
  if (format.empty() && implied != by_extension.end()) format = implied->second;
  if (format.empty()) return options.table.empty() ? "text" : "csv";
  if (!options.table.empty() && format != "csv")
    throw UsageError("--table is for CSV; the other formats have every table");
  return format;
}

fs::path database_for(const ReportOptions& options) {
  if (extension_of(options.file) != ".toml") {
    if (options.setting) throw UsageError("--setting goes with a tournament file, not with a database");
    return options.file;
  }
  tournament::Overrides overrides;
  overrides.setting = options.setting;
  return default_database(read_spec(gdl::Source::read(options.file), overrides));
}

std::optional<std::size_t> anchor_for(const ReportOptions& options, const tournament::Plan& plan) {
  if (!options.anchor) return std::nullopt;
  std::vector<std::string> names;
  for (const tournament::PlannedAgent& agent : plan.agents) {
    if (agent.name == *options.anchor) return names.size();
    names.push_back(agent.name);
  }
  throw UsageError(
      fmt::format("no agent is named '{}'; they are {}", *options.anchor, fmt::join(names, ", ")));
}

// Throws InputError, whose message says why there is none.
report::LuckJudge judge_of_luck(CommonOptions common, const ReportOptions& options,
                                const tournament::PlannedGame& game, const gdl::Source& match,
                                Console& console) {
  common.game = rules_of(game, database_for(options));
  // Reading the rules again costs far less than compiling them for nothing would.
  if (load_program(common, match).program->chance == no_term) throw InputError("it has no chance");
  OpenGame opened = open_game(common, console, match);
  const GameTraits& traits = opened.game->traits();
  if (opened.other_rules) throw InputError("its rules have changed");
  const bool is_named =
      options.network && net::read_network(*options.network)->provenance.fingerprint == traits.fingerprint;
  const std::optional<fs::path> file = is_named ? fs::path(*options.network) : net::own_network(traits);
  if (!file) throw InputError("no network is for its rules; `ludex train` makes one, and --net names it");
  return {opened.game, std::move(opened.setups), *file};
}

report::ReportTable scores_without_luck(const tournament::Store& store, const CommonOptions& common,
                                        const ReportOptions& options, Console& console) {
  const std::string trained_on = options.network ? net::read_network(*options.network)->provenance.game : "";
  bool is_used = false;
  report::ReportTable table = report::luck_table(
      store,
      [&](const tournament::PlannedGame& game, const gdl::Source& match) -> std::optional<report::LuckJudge> {
        try {
          report::LuckJudge judge = judge_of_luck(common, options, game, match, console);
          is_used |= judge.network == options.network;
          return judge;
        } catch (const InputError& cause) {
          console.err << fmt::format("ludex: luck is not taken out of {}: {}\n", game.name, cause.what());
          return std::nullopt;
        }
      });
  if (options.network && !is_used)
    throw InputError(
        fmt::format("{} was trained on {}, and fits no game of chance here, with its rules and parameters",
                    *options.network, trained_on));
  return table;
}

// It replaces only what Ludex wrote, since the folder may hold the paper itself.
void write_paper_files(const report::Report& report, const fs::path& folder, bool as_json,
                       std::ostream& out) {
  std::error_code failure;
  fs::create_directories(folder, failure);
  if (failure) throw InputError(fmt::format("cannot write {}: {}", folder.string(), failure.message()));
  const std::map<std::string, std::string> files = report::paper_files(report);
  for (const auto& [name, text] : files) {
    std::string first_line;
    if (std::getline(std::ifstream(folder / name), first_line) &&
        first_line.find(report::paper_file_mark) == std::string::npos)
      throw InputError(
          fmt::format("--paper would overwrite {}, which Ludex did not write", (folder / name).string()));
  }
  std::vector<std::string> paths;
  for (const auto& [name, text] : files) replace_file(paths.emplace_back(folder / name), text);
  if (as_json) return print_json({{"files", paths}}, out);
  out << fmt::format("{}\n", fmt::join(paths, "\n"));
}

void run_report(const CommonOptions& common, const ReportOptions& options, Console& console) {
  if (options.paper && (options.output || !options.format.empty() || !options.table.empty()))
    throw UsageError("--paper writes its own files, so it takes no --output, --format or --table");
  const bool with_luck = options.luck || options.network;
  if (with_luck && !options.table.empty())
    throw UsageError("--luck has a table of its own, so it takes no --table");
  const std::string format = format_for(common, options);
  const fs::path database = database_for(options);
  const tournament::Store store(database, options.build);
  report::Report report = report::make_report(store, anchor_for(options, store.plan()));
  if (with_luck) report.luck = scores_without_luck(store, common, options, console);

  // A limit on the size of files is then an error like a full disk.
  if (options.paper || options.output) std::signal(SIGXFSZ, SIG_IGN);
  if (options.paper) return write_paper_files(report, *options.paper, common.json, console.out);
  std::error_code ignored;
  if (options.output && (fs::equivalent(*options.output, database, ignored) ||
                         fs::equivalent(*options.output, options.file, ignored)))
    throw UsageError(fmt::format("--output would overwrite {}", *options.output));
  std::ostringstream file;
  std::ostream& out = options.output ? file : console.out;
  if (format == "text") report::write_text(report, out);
  if (format == "json") print_report_as_json(report, std::nullopt, out);
  if (format == "latex") report::write_latex(report, out);
  if (format == "html") report::write_html(report, out);
  if (format == "csv" && with_luck) report::write_csv(report.luck, out);
  if (format == "csv" && !with_luck)
    report::write_csv(report, store, options.table.empty() ? report::csv_tables().front() : options.table,
                      out);
  if (options.output) replace_file(*options.output, file.view());
}

}  // namespace

void define_report(Command& command) {
  auto& options = command.keep<ReportOptions>();
  command.describe("Show a tournament's cross-tables, ratings and plots", "ladder.db --output ladder.html");
  command.add_text("FILE", "", options.file, "A tournament's database, or its .toml file");
  command.add_choice("--format", {"text", "csv", "json", "latex", "html"}, options.format,
                     "By default text, or what the name of --output implies");
  command.add_choice("--table", report::csv_tables(), options.table,
                     "Which table to write as CSV (default standings)");
  command.add_text("--output", "FILE", options.output, "Write to this file");
  command.add_text("--paper", "FOLDER", options.paper,
                   "Write each table and figure to a file of its own, as LaTeX and SVG");
  command.add_text("--anchor", "AGENT", options.anchor, "The agent whose rating is 0");
  command.add_text("--setting", "NAME", options.setting, "With a .toml file, the setting that was played");
  command.add_text("--build", "LABEL", options.build,
                   "Show the matches of this build of Ludex (default: the one that ran last)");
  command.add_flag("--luck", options.luck,
                   "Add scores with the luck of chance taken out by each game's network");
  command.add_text("--net", "FILE", options.network,
                   "The same, with this network for the game that it was trained on");
  command.on_run([&](const CommonOptions& common, Console& console) {
    run_report(common, options, console);
    return done;
  });
}

}  // namespace ludex::app
