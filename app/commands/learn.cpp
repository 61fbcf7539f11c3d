#include <fmt/format.h>
#include <fmt/ranges.h>

#include <cmath>

#include "app/commands.h"
#include "app/open_game.h"
#include "base/json.h"
#include "base/write_file.h"
#include "learn/prior/heat_map.h"
#include "learn/prior/lesson.h"
#include "match/lists/list_table.h"
#include "match/seats.h"
#include "search/prior/prior_file.h"
#include "ui/terminal/progress_bar.h"

namespace ludex::app {
namespace {

namespace fs = std::filesystem;

struct LearnOptions {
  std::vector<std::string> inputs;
  std::vector<std::string> tests;
  std::string output;
  std::string heat_map;
  std::optional<std::string> held_out_file;
  std::optional<std::string> role;
  std::optional<std::string> reference;
  std::string model;
  bool runs_the_pipeline = false;
  learn::PipelinePlan pipeline;
  learn::LessonPlan plan;
};

void check_sources(const LearnOptions& options) {
  const bool has_lists = !options.inputs.empty() || options.plan.with_the_pool;
  if (int{has_lists} + int{options.plan.matrix.has_value()} + int{options.runs_the_pipeline} != 1)
    throw UsageError(
        "learn needs one source: files of lists or matches (and --pool), or --matrix, or --pipeline");
  if (options.output.empty()) throw UsageError("learn needs --output FILE, the prior to write");
  if (options.reference && !options.runs_the_pipeline) throw UsageError("--reference needs --pipeline");
  if (options.plan.matrix && options.model == "mixture")
    throw UsageError("a matrix has no whole lists for a mixture");
  if (options.held_out_file && options.plan.hold_out.value_or(options.runs_the_pipeline ? 1 : 0) == 0)
    throw UsageError("--save-held-out needs --hold-out or --pipeline");
}

// Before a long run, and so that no input is lost.
void check_outputs(const LearnOptions& options, const CommonOptions& common) {
  std::vector<fs::path> taken = options.plan.files;
  taken.insert(taken.end(), options.plan.test_files.begin(), options.plan.test_files.end());
  taken.insert(taken.end(), {common.game, options.plan.matrix.value_or(""), options.reference.value_or("")});
  for (const auto& [role, list] : common.setups) taken.emplace_back(list);
  std::error_code ignored;
  const auto resolved = [&](const fs::path& path) {
    return fs::weakly_canonical(fs::absolute(path, ignored), ignored);
  };
  std::erase_if(taken, [&](const fs::path& input) { return !fs::exists(input, ignored); });
  for (const std::string& output : {options.output, options.heat_map, options.held_out_file.value_or("")}) {
    if (output.empty()) continue;
    if (std::ranges::count(taken, resolved(output), resolved) > 0)
      throw UsageError(fmt::format("{} is named twice, and would be overwritten", output));
    if (!fs::is_directory(resolved(output).parent_path(), ignored))
      throw InputError(fmt::format("cannot write {}: there is no such folder", output));
    if (fs::exists(output, ignored) && !fs::is_regular_file(output, ignored))
      throw InputError(fmt::format("cannot write {}: it is not a file", output));
    taken.emplace_back(output);
  }
}

std::vector<std::string> item_names(const Game& game) {
  std::vector<std::string> names;
  for (const Term item : prior::items_of(game.traits())) names.push_back(game.terms().text(item));
  return names;
}

Json as_json(const prior::LogLoss& loss) {
  return {{"log_loss", loss.mean}, {"gain", loss.gain}, {"gain_error", loss.gain_error}};
}

void print_learn_as_json(const Game& game, const LearnOptions& options, const learn::Lesson& lesson,
                         std::ostream& out) {
  Json losses = Json::array();
  for (const prior::LossRow& row : lesson.losses) {
    losses.push_back({{"shown", row.shown},
                      {"lists", row.lists},
                      {"no_prior", row.without_a_prior},
                      {"covariance", as_json(row.covariance)}});
    if (row.mixture) losses.back()["mixture"] = as_json(*row.mixture);
  }
  Json result = {{"output", options.output},
                 {"heat_map", options.heat_map},
                 {"lists", lesson.lists},
                 {"held_out", lesson.held_out.size()},
                 {"log_losses", losses},
                 {"items", item_names(game)},
                 {"mean", lesson.prior.moments.mean},
                 {"correlation", learn::correlations_of(lesson.prior.moments.covariance)},
                 {"seed", options.plan.seed}};
  if (options.runs_the_pipeline) {
    result["mean_goal_of_all"] = lesson.harvest.mean_goal_of_the_first;
    result["mean_goal_of_the_kept"] = lesson.harvest.mean_goal;
    result["generations"] = lesson.harvest.generations;
    result["archetypes"] = lesson.harvest.archetypes;
  }
  print_json(result, out);
}

void print_harvest(const Game& game, const learn::Harvest& harvest, std::ostream& out) {
  const std::vector<std::string> names = item_names(game);
  out << fmt::format("After {} generations, the archetypes have about\n", harvest.generations);
  for (const std::vector<double>& counts : harvest.archetypes) {
    prior::Centre items = prior::centre_of(counts);
    std::ranges::stable_sort(items, std::greater(), &prior::Copies::count);
    std::vector<std::string> entries;
    for (const auto& [item, count] : items) {
      if (count >= 0.5) entries.push_back(fmt::format("{} {}", std::lround(count), names[item]));
    }
    out << fmt::format("  {}\n", fmt::join(entries, ", "));
  }
  out << fmt::format(
      "Against the reference, random lists had a mean goal of {:.1f}, and the {} kept had {:.1f}\n",
      harvest.mean_goal_of_the_first, harvest.lists.size(), harvest.mean_goal);
}

void print_learn_as_text(const Game& game, const LearnOptions& options, const learn::Lesson& lesson,
                         std::ostream& out) {
  if (options.runs_the_pipeline) print_harvest(game, lesson.harvest, out);
  out << fmt::format("{} holds a covariance{} from {}, seed {}\n", options.output,
                     lesson.prior.lists.empty() ? "" : " and a mixture",
                     options.plan.matrix.value_or(
                         fmt::format("{} list{}", lesson.lists, lesson.lists == 1 ? "" : "s")),
                     options.plan.seed)
      << fmt::format("{} shows the correlations\n", options.heat_map);
  if (options.held_out_file)
    out << fmt::format("{} has the {} lists that were held out\n", *options.held_out_file,
                       lesson.held_out.size());
  if (lesson.losses.empty()) return;
  const auto cell = [](const prior::LogLoss& loss) {
    return fmt::format("  {:.4f} ({:+.4f} +- {:.4f})", loss.mean, -loss.gain, loss.gain_error);
  };
  out << fmt::format(
             "\nLog-loss of an unseen item in {} lists outside the fit, with the change and its standard "
             "error\n",
             lesson.losses.front().lists)
      << fmt::format("shown  no prior  covariance{}\n",
                     lesson.losses.front().mixture ? "                  mixture" : "");
  for (const prior::LossRow& row : lesson.losses) {
    out << fmt::format("{:5}  {:8.4f}{}{}\n", row.shown, row.without_a_prior, cell(row.covariance),
                       row.mixture ? cell(*row.mixture) : "");
  }
}

// The reference is what every role brings that has no --setup of its own.
Setups with_the_reference(const OpenGame& opened, const CommonOptions& common, const std::string& reference,
                          Console& console) {
  std::map<std::string, std::string> given;
  for (const Role role : prior::roles_with_lists(opened.game->traits()))
    given[opened.game->role_name(role)] = reference;
  for (const auto& [role, list] : common.setups)
    given[opened.game->role_name(player_named(opened.game->traits(), role))] = list;
  Setups setups(opened.program, given);
  print_notices(setups.notices(), console);
  return setups;
}

void run_learn(CommonOptions common, LearnOptions options, Console& console) {
  check_sources(options);
  learn::LessonPlan& plan = options.plan;
  plan.files = learn::files_among(options.inputs);
  plan.test_files = learn::files_among(options.tests);
  if (options.heat_map.empty()) options.heat_map = options.output + ".svg";
  check_outputs(options, common);

  // Only the pipeline plays, so nothing else need wait for a circuit.
  if (!options.runs_the_pipeline) common.engine = Engine::relational;
  const OpenGame opened = open_game(common, console);
  const Game& game = *opened.game;
  plan.roles = prior::roles_with_lists(game.traits());
  if (plan.roles.empty()) throw InputError("this game has no setup, so there are no lists to learn about");
  if (options.role) {
    std::erase_if(plan.roles, [&](Role role) { return role != player_named(game.traits(), *options.role); });
    if (plan.roles.empty()) throw UsageError(*options.role + " brings no list");
  }
  if (options.runs_the_pipeline) plan.pipeline = options.pipeline;
  plan.with_a_mixture = options.model != "covariance";
  plan.seed = seed_for(common);
  const learn::Lesson lesson = learn::learn_prior(
      game,
      options.reference ? with_the_reference(opened, common, *options.reference, console) : opened.setups,
      plan, ProgressBar(console, "learning").logging_callback());

  print_notices(lesson.notices, console);
  prior::save_prior(lesson.prior, game.traits(), options.output);
  if (options.held_out_file)
    replace_file(*options.held_out_file,
                 lists::format_table(lesson.held_out, prior::items_of(game.traits()), game.terms()));
  replace_file(options.heat_map, learn::heat_map(lesson.prior.moments.covariance, item_names(game),
                                                 "Correlations of the counts in " +
                                                     fs::path(options.output).filename().string()));
  (common.json ? print_learn_as_json : print_learn_as_text)(game, options, lesson, console.out);
}

}  // namespace

void define_learn(Command& command) {
  constexpr std::uint64_t most_lists = 1'000'000;
  auto& options = command.keep<LearnOptions>();
  command.describe("Learn what opponents tend to bring, such as deck lists, as a prior for agents",
                   "magic --pipeline --reference green_red --output magic.prior");
  command.add_game();
  command.add_optional_texts("FILES", "", options.inputs,
                             "Lists, tables of lists, match records, or folders of them");
  command.add_text("--output", "FILE", options.output, "The prior; an agent uses it through prior=FILE");
  command.add_text("--heat-map", "FILE", options.heat_map,
                   "The correlations as SVG (default: the prior's name and .svg)");
  command.add_flag("--pool", options.plan.with_the_pool, "Learn from the lists of the rules' pool");
  command.add_text("--matrix", "FILE", options.plan.matrix, "Import this covariance matrix, in CSV");
  command.add_flag("--pipeline", options.runs_the_pipeline,
                   "Breed lists by playing them against one another, and learn from the best");
  command.add_text("--reference", "LIST", options.reference,
                   "What those are measured against: a file or a list of the pool (default: its first)");
  command.add_count("--generate", options.pipeline.lists, 1, most_lists,
                    "Lists to try, in all the generations (default 10000)");
  command.add_count("--archetypes", options.pipeline.archetypes, 1, 1000,
                    "Populations to keep apart (default 8)");
  command.add_count("--games", options.pipeline.trials.games, 1, most_lists,
                    "Games for each of them (default 128)");
  command.add_count("--keep", options.plan.keep, 1, most_lists, "The best to learn from (default 1000)");
  command.add_choice("--policy", {"uniform", "advice", "mast"}, options.pipeline.trials.policy,
                     "Who plays those games: advice if the rule file has any, and else mast; or uniform");
  command.add_count("--threads", options.pipeline.trials.threads, 1, Command::most_threads,
                    "For those games (default 1)");
  command.add_choice("--model", prior::model_names(), options.model,
                     "With covariance the prior has no mixture; by default it has both");
  command.add_text("--role", "R", options.role, "Learn only this role's lists");
  command.add_count("--hold-out", options.plan.hold_out, 0, most_lists,
                    "Lists to leave out and test on (default: in the pipeline, a fifth of --keep)");
  command.add_text("--save-held-out", "FILE", options.held_out_file, "Write those as a table, for matches");
  command.add_texts("--test", "FILES", options.tests, "Other lists to measure the log-loss on");
  command.add_engine_options();
  command.add_seed();
  command.on_run([&](const CommonOptions& common, Console& console) {
    run_learn(common, options, console);
    return done;
  });
}

}  // namespace ludex::app
