#include <fmt/format.h>

#include "app/commands.h"
#include "app/open_game.h"
#include "base/json.h"
#include "match/study/exploit/exploit.h"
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

Json to_json(const Game& game, const Appraisals& found) {
  Json json = to_json(game, found.by_goal);
  if (found.by_score) json["by_score"] = to_json(game, *found.by_score);
  return json;
}

void print_appraisal(const Game& game, const regret::Appraisal& appraisal, std::string_view unit,
                     std::string_view margin, std::ostream& out) {
  out << fmt::format("\nexploitability {:.6f} by the {}{}\n{:>10} {:>14}\n", appraisal.exploitability(), unit,
                     margin, "value", "best response");
  std::size_t index = 0;
  for (const Role role : game.traits().players()) {
    out << fmt::format("{:10.4f} {:14.4f}  {}\n", appraisal.values[index], appraisal.best_responses[index],
                       game.role_name(role));
    ++index;
  }
}

void run_solve(const CommonOptions& common, const SolvingPlan& plan, Console& console) {
  const OpenGame opened = open_game(common, console);
  const Game& game = *opened.game;
  const Equilibrium found = approach_equilibrium(game, plan, ProgressBar(console, "solving").callback());
  if (common.json) {
    Json json = to_json(game, found);
    json.update({{"iterations", found.iterations},
                 {"information_sets", found.information_sets},
                 {"seed", common.seed.value_or(0)}});
    if (plan.output) json["output"] = plan.output->string();
    return print_json(json, console.out);
  }
  console.out << fmt::format("{} iterations of discounted CFR over {} information sets\n", found.iterations,
                             found.information_sets);
  print_appraisal(game, found.by_goal, "goal", "", console.out);
  if (found.by_score) print_appraisal(game, *found.by_score, "score", "", console.out);
  if (plan.output) console.out << fmt::format("\nPlay it as strategy:file={}\n", plan.output->string());
}

using Method = Exploitation::Method;

std::string note_on(const Exploitation& found) {
  if (found.method == Method::exact)
    return fmt::format("Exact, from its own probabilities at {} information sets", found.information_sets);
  if (found.method == Method::sampled) {
    return fmt::format(
        "From {} samples at each of {} information sets. Their noise biases the figure upwards, "
        "and more --samples lessen that",
        found.samples, found.information_sets);
  }
  return fmt::format(
      "A lower bound, from responses that were learned and judged in {} games. A best response "
      "may gain far more",
      found.games);
}

void print_exploitation_as_json(const Game& game, const ExploitPlan& plan, const Exploitation& found,
                                std::ostream& out) {
  constexpr std::array methods = {"exact", "sampled", "learned"};
  Json json = to_json(game, found);
  json.update({{"agent", plan.agent.text()},
               {"method", methods.at(static_cast<std::size_t>(found.method))},
               {"note", note_on(found)},
               {"seed", plan.seed}});
  const auto add = [&](const Margins& margins, Json& figures) {
    if (found.method == Method::sampled) figures["bias"] = margins.bias;
    if (found.method != Method::exact) figures["standard_error"] = margins.standard_error;
  };
  add(found.margins_by_goal, json);
  if (found.by_score) add(found.margins_by_score, json["by_score"]);
  if (found.method == Method::sampled) json["samples"] = found.samples;
  if (found.method == Method::learned) {
    json["games"] = found.games;
    for (std::size_t index = 0; const Role role : game.traits().players())
      json["responders"][game.role_name(role)] = found.responders[index++];
  } else {
    json["information_sets"] = found.information_sets;
  }
  print_json(json, out);
}

void print_exploitation_as_text(const Game& game, const ExploitPlan& plan, const Exploitation& found,
                                std::ostream& out) {
  const auto words = [&](const Margins& margins) {
    std::string text;
    if (found.method != Method::exact)
      text = fmt::format(", with a standard error of {:.4f}", margins.standard_error);
    if (found.method == Method::sampled)
      text += fmt::format(" and a bias of up to about {:.4f}", margins.bias);
    return text;
  };
  out << fmt::format("{} in every role, seed {}\n{}\n", plan.agent.text(), plan.seed, note_on(found));
  print_appraisal(game, found.by_goal, "goal", words(found.margins_by_goal), out);
  if (found.by_score) print_appraisal(game, *found.by_score, "score", words(found.margins_by_score), out);
}

struct ExploitArguments {
  std::string agent;
  TimeControl control;
  std::optional<std::uint64_t> samples;
  bool learns = false;
  std::optional<Seconds> learning_time;
  std::optional<std::uint64_t> games;
};

void run_exploit(const CommonOptions& common, const ExploitArguments& options, Console& console) {
  constexpr std::uint64_t usual_iterations = 1000;
  if (options.games && options.learning_time) throw UsageError("give --learn-time or --games, but not both");
  if (options.samples && options.learns) throw UsageError("--learn takes no --samples");
  ExploitPlan plan{AgentSpec(options.agent), options.control, seed_for(common), {},
                   options.samples,          options.learns};
  plan.learning_time = options.learning_time.value_or(plan.learning_time);
  plan.games = options.games;
  if (!plan.control.per_move && !plan.control.per_game)
    plan.control.iterations = plan.control.iterations.value_or(usual_iterations);
  const OpenGame opened = open_game(common, console);
  const Game& game = *opened.game;
  plan.setups = opened.setups;
  const Exploitation found = exploit(game, plan, ProgressBar(console, "measuring").logging_callback());
  (common.json ? print_exploitation_as_json : print_exploitation_as_text)(game, plan, found, console.out);
}

}  // namespace

void define_solve(Command& command) {
  auto& plan = command.keep<SolvingPlan>();
  command.describe("Find an equilibrium of a small game, and measure exactly how near it is",
                   "leduc_poker --output leduc.strategy");
  command.add_game();
  command.add_value("--output", "FILE", "Save the strategy, which the agent `strategy` plays",
                    [&](const std::string& path) { plan.output = path; });
  command.add_duration("--time", plan.time, "Stop after this long");
  command.add_count("--iterations", plan.iterations, 0, Command::very_many,
                    "Stop after this many passes over the game; 0 measures random play");
  command.add_typed(
      "--target", "X", option_type::number(0, 100), plan.target,
      "Stop at this exploitability by the goal (default 0.001, or 0.00001 with either of those)");
  command.add_engine_options();
  command.add_state_file();
  command.add_seed();
  command.on_run([&](const CommonOptions& common, Console& console) {
    run_solve(common, plan, console);
    return done;
  });
}

void define_exploit(Command& command) {
  auto& options = command.keep<ExploitArguments>();
  command.describe(
      "Measure what a best response gains against an agent, by default at 1000 iterations a move",
      "leduc_poker auto --iterations 20000");
  command.add_game();
  command.add_text("AGENT", "", options.agent, "It plays every role; `ludex agents` lists them");
  command.add_time_control(options.control, std::nullopt);
  command.add_count("--samples", options.samples, 2, Command::very_many,
                    "Choices to ask of it at each information set (default 8 to 256, by the game)");
  command.add_flag("--learn", options.learns, "Learn the responses even in a small game");
  command.add_duration("--learn-time", options.learning_time,
                       "For learning and judging responses (default 30s)");
  command.add_count("--games", options.games, 1, Command::very_many,
                    "Games for that, in place of --learn-time; a seed then repeats the run");
  command.add_engine_options();
  command.add_state_file();
  command.add_seed();
  command.on_run([&](const CommonOptions& common, Console& console) {
    run_exploit(common, options, console);
    return done;
  });
}

}  // namespace ludex::app
