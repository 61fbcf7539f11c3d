#include <fmt/format.h>

#include <csignal>
#include <sstream>

#include "app/commands.h"
#include "app/open_game.h"
#include "app/table_json.h"
#include "authoring/balance/findings.h"
#include "authoring/balance/pages.h"
#include "authoring/balance/tables.h"
#include "base/digest.h"
#include "base/spelling.h"
#include "base/write_file.h"
#include "tournament/definitions.h"
#include "tournament/networks.h"
#include "tournament/report/formats.h"
#include "tournament/spec/variation.h"
#include "ui/terminal/progress_bar.h"

namespace ludex::app {
namespace {

constexpr std::uint64_t usual_balance_iterations = 200;
constexpr std::uint64_t usual_balance_games = 1000;
constexpr Seconds balance_patience{60};

struct BalanceOptions {
  std::optional<std::string> agent;
  std::optional<std::uint64_t> games;
  std::uint64_t opening = 0;
  std::optional<std::string> varied;
  std::optional<std::string> output;
  std::optional<std::string> record_folder;
  std::optional<std::size_t> jobs;
  TimeControl control;
  Seconds progress = ProgressBar::usual_interval;
};

Json balance_as_json(const balance::Balance& balance) {
  Json all = {{"rules_hash", in_hex(balance.game->traits().fingerprint)},
              {"parameters", balance.game->traits().program->parameters},
              {"engine", balance.game->engine()},
              {"network", balance.network.empty() ? Json() : Json(balance.network)},
              {"seats", rows_as_json(seats_table(balance))}};
  for (const report::ReportTable& table :
       {endings_table(balance), length_table(balance), leads_table(balance), luck_table(balance)})
    all.update(rows_as_json(table).front());
  all["skill"] = rows_as_json(skill_table(balance));
  all["moves"] = rows_as_json(moves_table(balance));
  all["cards"] = rows_as_json(cards_table(balance));
  all["dealt"] = rows_as_json(dealt_table(balance));
  all["rules"] = rows_as_json(quiet_rules_table(balance));
  all["broken"] = balance.broken;
  all["findings"] = findings_of(balance);
  all["notes"] = cautions_of(balance);
  return all;
}

// The first variant is at the top level too, so that a script finds the same fields either way.
void print_balance_as_json(const balance::BalanceReport& report, const balance::BalancePlan& plan,
                           std::ostream& out) {
  Json all = balance_as_json(report.variants.front());
  all["agent"] = tournament::agent_text(plan.agent.spec);
  all["iterations"] = plan.control.iterations ? Json(*plan.control.iterations) : Json();
  all["seed"] = plan.seed;
  if (!report.parameter.empty()) {
    all["parameter"] = report.parameter;
    for (const balance::Balance& variant : report.variants) {
      Json one = {{"value", variant.value}};
      one.update(balance_as_json(variant));
      all["variants"].push_back(std::move(one));
    }
  }
  print_json(all, out);
}

// Before a long run, and not after it.
void check_page_path(const std::filesystem::path& page, const gdl::Source& rules) {
  std::error_code ignored;
  const std::string extension = lower_case(page.extension().string());
  if (equivalent(page, rules.name(), ignored) || extension == ".gdl" || extension == ".kif")
    throw UsageError(
        fmt::format("--output is for an HTML page, and would overwrite the rules {}", page.string()));
  if (!is_directory(absolute(page, ignored).parent_path(), ignored) || is_directory(page, ignored))
    throw InputError(
        fmt::format("cannot write {}: it must be a file in a folder that exists", page.string()));
}

void save_broken_matches(const balance::Balance& balance, const std::filesystem::path& folder,
                         Console& console) {
  const RecordFolder made(folder);
  std::uint64_t number = 0;
  for (const tournament::MatchResult& match : balance.first_broken) {
    std::filesystem::path path;
    do {
      path = folder / fmt::format("broken-{:04}.moves", ++number);
    } while (!write_new_file(path, match.moves + format_comment(match.detail)));
    console.err << "ludex: saved " << path.string() << '\n';
  }
}

AgentSpec agent_for_balance(const GameTraits& game, const BalanceOptions& options) {
  AgentSpec agent(options.agent.value_or("auto"));
  // A network fits only one of the values, which would then have the stronger players.
  if (options.varied && agent.kind().name == "auto" && tournament::looks_for_a_network(agent))
    agent = agent.with("net", "none");
  if (options.agent || !game.hidden_information) return agent;
  // At so small a budget, auto's large belief would take nearly all the time.
  const bool has_network = !options.varied && !tournament::own_network_hash(game).empty();
  return has_network ? agent : AgentSpec("ismcts:worlds=32,leaves=16");
}

bool has_a_budget(const TimeControl& control) {
  return control.per_move || control.per_game || control.iterations;
}

// All values get the same budget, or they could not be compared.
void fit_budget_to_patience(std::vector<balance::BalancePlan>& plans, const BalanceOptions& options,
                            Console& console) {
  const ProgressBar bar(console, "timing the agent");
  std::uint64_t iterations = usual_balance_iterations;
  for (const balance::BalancePlan& plan : plans)
    iterations = std::min(iterations, affordable_iterations(plan, {.jobs = options.jobs}));
  for (balance::BalancePlan& plan : plans) {
    plan.control.iterations = iterations;
    plan.thinks_less = iterations < usual_balance_iterations;
  }
}

// A plan for each value. All are compiled first, so that a bad one shows at once.
std::vector<balance::BalancePlan> balance_plans(CommonOptions common, const BalanceOptions& options,
                                                const tournament::Variation& variation, Console& console) {
  TimeControl control = options.control;
  if (!has_a_budget(control)) control.iterations = usual_balance_iterations;
  const std::uint64_t seed = seed_for(common);
  std::vector<balance::BalancePlan> plans;
  for (std::size_t index = 0; index < std::max<std::size_t>(variation.values.size(), 1); ++index) {
    if (!variation.values.empty()) common.parameters[variation.name] = variation.values[index];
    const OpenGame opened = open_game(common, console);
    const AgentSpec agent = agent_for_balance(opened.game->traits(), options);
    agent.check_suits(opened.game->traits());
    plans.push_back({opened.game,
                     opened.setups,
                     {agent, {}, 1},
                     control,
                     options.opening,
                     options.games.value_or(usual_balance_games),
                     seed,
                     options.games ? std::nullopt : std::optional(balance_patience)});
  }
  if (!options.games && !has_a_budget(options.control)) fit_budget_to_patience(plans, options, console);
  return plans;
}

ExitStatus run_balance(const CommonOptions& common, const BalanceOptions& options, Console& console) {
  const auto variation = tournament::Variation::read(options.varied.value_or(""), true);
  if (options.varied && variation.values.size() < 2)
    throw UsageError("--vary needs a parameter and at least two values, as in size=5,7 or size=5..9");
  if (std::ranges::any_of(common.parameters, [&](const auto& set) {
        return lower_case(set.first) == lower_case(variation.name);
      }))
    throw UsageError(fmt::format("give {} to either --set or --vary", variation.name));
  if (options.output) check_page_path(*options.output, read_rules(common.game));
  const std::vector<balance::BalancePlan> plans = balance_plans(common, options, variation, console);
  const balance::BalancePlan& first = plans.front();
  balance::BalanceReport report{
      std::filesystem::path(common.game).stem(),
      fmt::format("{} against itself, {}, opening={}, seed {}", tournament::agent_text(first.agent.spec),
                  tournament::joined(tournament::properties_of(first.control)), first.opening, first.seed),
      variation.name,
      {}};
  for (std::size_t index = 0; index < plans.size(); ++index) {
    const std::string value = options.varied ? variation.values[index] : "";
    balance::Balance& balance = [&]() -> balance::Balance& {
      ProgressBar bar(console, options.varied ? fmt::format("{}={}", variation.name, value) : "playing");
      return report.variants.emplace_back(
          measure(plans[index], {.jobs = options.jobs, .progress = bar.logging_callback(options.progress)}));
    }();
    balance.value = value;
    if (options.record_folder && balance.broken > 0)
      save_broken_matches(balance, *options.record_folder, console);
    if (balance.fairness.matches == 0)
      throw InputError("no match was played to its end: " + balance.first_broken.front().detail);
  }

  if (common.json) {
    print_balance_as_json(report, first, console.out);
  } else {
    report::write_text(document_of(report, balance::Medium::terminal), console.out);
  }
  if (options.output) {
    std::ostringstream page;
    report::write_html(document_of(report, balance::Medium::page), page);
    // A limit on the size of files is then an error like a full disk.
    std::signal(SIGXFSZ, SIG_IGN);
    replace_file(*options.output, page.view());
  }
  if (!common.json)
    console.out << (options.output ? fmt::format("\nThe whole report is in {}.\n", *options.output)
                                   : "\n--output FILE.html writes the whole report, with plots.\n");
  if (std::ranges::none_of(report.variants, &balance::Balance::broken)) return done;
  console.err << "ludex: some matches broke off"
              << (options.record_folder ? "\n" : "; --record FOLDER saves them for `ludex replay`\n");
  return bad_input;
}

}  // namespace

void define_balance(Command& command) {
  auto& options = command.keep<BalanceOptions>();
  command.describe("Find out whether a game is fair, and which moves and cards are too strong",
                   "pig --vary target=20,50 --output pig.html");
  command.add_game();
  command.add_count("--games", options.games, 1, 1'000'000,
                    "Games of the agent against itself (default 1000, or what fits in a minute); as many "
                    "more measure skill");
  command.add_text("--output", "FILE", options.output, "Write the report as an HTML page");
  command.add_text("--vary", "NAME=VALUES", options.varied,
                   "Compare values of a parameter, such as size=5,7 or size=5..9");
  command.add_text(
      "--agent", "AGENT", options.agent,
      "Who plays (default auto, or ismcts if the game hides things, with up to 200 iterations a move)");
  command.add_time_control(options.control, std::nullopt);
  command.add_count("--opening", options.opening, 0, limits::match_steps,
                    "Steps with a choice that are first played at random (default 0)");
  command.add_count("--jobs", options.jobs, 1, Command::most_threads,
                    "Games at a time (default: one for each core)");
  command.add_text("--record", "FOLDER", options.record_folder,
                   "Save the first matches that break off in this folder");
  command.add_duration("--progress", options.progress,
                       "How often a log gets a line of progress (default 1m)");
  command.add_engine_options();
  command.add_state_file();
  command.add_seed();
  command.on_run(
      [&](const CommonOptions& common, Console& console) { return run_balance(common, options, console); });
}

}  // namespace ludex::app
