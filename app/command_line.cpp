#include "app/command_line.h"

#include <fmt/core.h>

#include <CLI/CLI.hpp>
#include <algorithm>
#include <charconv>
#include <cmath>
#include <map>

#include "app/check.h"
#include "app/why.h"
#include "gdl/diagnostics.h"
#include "search/agent_spec.h"

namespace ludex::app {
namespace {

// CLI11 would read 010 as octal and wrap -1 round, so numbers are parsed here.
template <class Target>
CLI::Option* add_count(CLI::App& command, const std::string& name, Target& target, std::uint64_t lowest,
                       std::uint64_t highest, const std::string& help) {
  const auto parse = [&target, name, lowest, highest](const std::string& text) {
    std::uint64_t value = 0;
    const auto [end, error] = std::from_chars(text.data(), text.data() + text.size(), value);
    if (error != std::errc() || end != text.data() + text.size() || value < lowest || value > highest) {
      throw UsageError(
          fmt::format("{} must be a whole number from {} to {}, not '{}'", name, lowest, highest, text));
    }
    target = value;
  };
  return command.add_option_function<std::string>(name, parse, help)->type_name("N");
}

template <class Target>
CLI::Option* add_duration(CLI::App& command, const std::string& name, Target& target,
                          const std::string& help) {
  const auto parse = [&target, name](const std::string& text) {
    constexpr double longest = 1e8;
    const std::map<std::string, double> units = {{"", 1},    {"us", 1e-6}, {"ms", 1e-3}, {"s", 1},
                                                 {"sec", 1}, {"m", 60},    {"min", 60},  {"h", 3600}};
    double value = 0;
    const char* end = std::from_chars(text.data(), text.data() + text.size(), value).ptr;
    const auto unit = units.find(CLI::detail::to_lower(CLI::detail::trim_copy(end)));
    const double seconds = unit == units.end() ? 0 : value * unit->second;
    if (std::isnan(seconds) || seconds <= 0 || seconds > longest) {
      throw UsageError(fmt::format("{} must be a time such as 100ms, 2s or 5min, not '{}'", name, text));
    }
    target = Seconds(seconds);
  };
  return command.add_option_function<std::string>(name, parse, help)->type_name("T");
}

void add_assignments(CLI::App& command, const std::string& name, const std::string& form,
                     std::map<std::string, std::string>& target, const std::string& help) {
  const auto parse = [&target, name, form](const std::vector<std::string>& texts) {
    for (const std::string& text : texts) {
      const std::size_t equals = text.find('=');
      if (equals == std::string::npos)
        throw UsageError(fmt::format("{} takes {}, not '{}'", name, form, text));
      target[CLI::detail::trim_copy(text.substr(0, equals))] =
          CLI::detail::trim_copy(text.substr(equals + 1));
    }
  };
  command.add_option_function<std::vector<std::string>>(name, parse, help)
      ->type_name(form)
      ->allow_extra_args(false);
}

std::string describe_agents() {
  std::string text = "Agents (name, or name:key=value,key=value):\n";
  for (const AgentKind& kind : agent_kinds()) {
    text += fmt::format("  {:<8}{}\n", kind.name, kind.summary);
    for (const AgentOption& option : kind.options) {
      text += fmt::format("{:12}{:<14}{}\n", "",
                          option.fallback ? fmt::format("{}={}", option.name, *option.fallback) : option.name,
                          option.help);
    }
  }
  return text;
}

class CommandLine {
 public:
  explicit CommandLine(Console& console) : console_(console) {
    app_.set_version_flag("--version", "ludex " LUDEX_VERSION);
    app_.require_subcommand(0, 1);
    app_.footer("Example:\n  ludex match connect_four mcts random --games 10 --time 100ms");
    add_check();
    add_why();
    add_replay();
    add_export();
    add_perft();
    add_bench();
    add_match();
  }

  ExitStatus run(std::vector<std::string> arguments) {
    std::ranges::reverse(arguments);
    try {
      app_.parse(arguments);
    } catch (const CLI::ParseError& error) {
      return app_.exit(error, console_.out, console_.err) == 0 ? done : bad_usage;
    }
    if (!app_.get_subcommands().empty()) return status_;
    console_.err << app_.help();
    return bad_usage;
  }

 private:
  static constexpr std::uint64_t most_threads = 1024;
  static constexpr std::uint64_t very_many = 1'000'000'000'000;

  CLI::App& add_command(const std::string& name, const std::string& summary, const std::string& example) {
    CLI::App& command = *app_.add_subcommand(name, summary);
    command.footer(fmt::format("Example:\n  ludex {} {}", name, example));
    command.add_option("GAME", common_.game, "A rule file, or the name of a bundled ruleset")
        ->required()
        ->type_name("");
    command.add_flag("--json", common_.json, "Print JSON");
    add_assignments(command, "--set", "NAME=VALUE", common_.parameters, "Set one of the rules' parameters");
    add_assignments(command, "--setup", "ROLE=FILE", common_.setups,
                    "What a role brings, such as a deck list");
    return command;
  }

  void add_engine_options(CLI::App& command) {
    const auto set_engine = [this](const std::string& name) {
      if (name != "auto") common_.engine = name == "circuit" ? Engine::circuit : Engine::relational;
    };
    command
        .add_option_function<std::string>("--engine", set_engine,
                                          "By default the circuit, if it can be built")
        ->transform(CLI::IsMember({"auto", "relational", "circuit"}, CLI::ignore_case))
        ->type_name("E");
    command
        .add_option("--isa", common_.instruction_set, "The circuit's instruction set; by default the fastest")
        ->transform(CLI::IsMember({"avx512", "avx2", "portable"}, CLI::ignore_case))
        ->type_name("I");
    command.add_option("--state", common_.state_file, "Start from the facts in this file")->type_name("FILE");
  }

  void add_seed(CLI::App& command) {
    add_count(command, "--seed", common_.seed, 0, std::numeric_limits<std::uint64_t>::max(),
              "Seed for the random numbers");
  }

  void add_check() {
    CLI::App& command = add_command("check", "Report what is wrong with a rule file", "my_game.kif");
    add_count(command, "--matches", check_.matches, 0, very_many,
              "Random matches to play (default 2000, or as many as take a few seconds)");
    command
        .add_option("--record", check_.record_folder,
                    "Save the matches that show faults here, not in a temporary folder")
        ->type_name("FOLDER");
    add_seed(command);
    command.callback([this] { status_ = run_check(common_, check_, console_) ? done : bad_input; });
  }

  void add_why() {
    CLI::App& command = add_command("why", "Explain why a fact holds or a move is legal, or why not",
                                    "tic_tac_toe match-0001.moves '(legal x (mark 1 1))'");
    command.add_option("MOVES", why_.moves_file, "The match so far; leave it out for the initial state")
        ->type_name("");
    const CLI::Option* fact =
        command.add_option("FACT", why_.fact, "An atom, a move or a fluent, in KIF or infix; _ is any value")
            ->type_name("");
    command.add_option("--role", why_.role, "Whose move, goal or percept is meant")->type_name("R");
    add_count(command, "--depth", why_.depth, 1, limits::nesting,
              "Levels of rules to show (default 25, and 3 of a failure)");
    command.add_option("--state", common_.state_file, "Start from the facts in this file")->type_name("FILE");
    command.callback([this, fact] {
      if (!why_.moves_file) throw UsageError("why needs a FACT to explain, such as terminal");
      if (fact->empty()) why_.fact = *std::exchange(why_.moves_file, std::nullopt);
      run_why(common_, why_, console_);
    });
  }

  void add_replay() {
    CLI::App& command =
        add_command("replay", "Show every state of saved matches", "tic_tac_toe match-0001.moves");
    command.add_option("MOVES", moves_files_, "Files with a line for each step, such as ((mark 1 1) noop)")
        ->required()
        ->type_name("");
    add_engine_options(command);
    command.add_flag("--advice", with_advice_,
                     "Show the rule file's heuristic, playout weights and layout too");
    command.callback([this] { run_replay(common_, moves_files_, with_advice_, console_); });
  }

  void add_export() {
    CLI::App& command = add_command("export", "Write a game as standard GDL or GDL-II in KIF",
                                    "tic_tac_toe --output tic_tac_toe.kif");
    command.add_option("--output", export_file_, "Write to this file, not to standard output")
        ->type_name("FILE");
    command.callback([this] { status_ = run_export(common_, export_file_, console_) ? done : bad_input; });
  }

  void add_perft() {
    CLI::App& command = add_command("perft", "Count the move sequences of a given length", "connect_four 7");
    add_count(command, "DEPTH", depth_, 0, limits::match_steps, "The number of joint moves")->required();
    add_engine_options(command);
    command.callback([this] { run_perft(common_, depth_, console_); });
  }

  void add_bench() {
    CLI::App& command =
        add_command("bench", "Measure the speed of random playouts", "connect_four --seconds 2");
    add_duration(command, "--seconds", bench_.duration, "How long to play (default 1)");
    add_count(command, "--threads", bench_.threads, 1, most_threads, "Threads (default 1)");
    add_count(command, "--lanes", bench_.lanes, 1, very_many, "Play at most this many games at a time");
    add_engine_options(command);
    add_seed(command);
    command.callback([this] { run_bench(common_, bench_, console_); });
  }

  void add_match() {
    CLI::App& command =
        add_command("match", "Play agents against each other, rotating the seats",
                    "connect_four mcts:c=0.5 flat --games 10 --time 100ms\n\n" + describe_agents());
    command.add_option("AGENT", match_.agents, "One for each role but random")->required()->type_name("");
    add_count(command, "--games", match_.games, 1, very_many, "Games to play (default 1)");
    add_duration(command, "--time", match_.control.per_move, "Time for each move (default 100ms)");
    add_count(command, "--iterations", match_.control.iterations, 1, very_many,
              "Iterations for each move, in place of --time");
    add_duration(command, "--clock", match_.control.per_game, "Time for a whole game, in place of --time");
    add_duration(command, "--start-clock", match_.control.start_clock, "Time to think before the first move");
    add_count(command, "--threads", match_.threads, 1, most_threads, "Threads for each agent (default 1)");
    command.add_option("--record", match_.record_folder, "Save each match in this folder")
        ->type_name("FOLDER");
    add_engine_options(command);
    add_seed(command);
    command.callback([this] { run_match(common_, match_, console_); });
  }

  Console& console_;
  CLI::App app_{"Ludex plays any game from its rules.", "ludex"};
  ExitStatus status_ = done;
  CommonOptions common_;
  std::vector<std::string> moves_files_;
  bool with_advice_ = false;
  std::optional<std::string> export_file_;
  std::size_t depth_ = 0;
  CheckOptions check_;
  WhyOptions why_;
  BenchPlan bench_;
  MatchOptions match_;
};

}  // namespace

ExitStatus run_command_line(std::vector<std::string> arguments, Console& console) {
  const auto fail = [&](ExitStatus status, std::string_view prefix, const char* message) {
    console.out.flush();
    console.err << prefix << message << '\n';
    return status;
  };
  try {
    const ExitStatus status = CommandLine(console).run(std::move(arguments));
    return console.out.flush() ? status : fail(bad_input, "ludex: ", "cannot write the output");
  } catch (const gdl::SourceError& error) {
    return fail(bad_input, "", error.what());
  } catch (const InputError& error) {
    return fail(bad_input, "ludex: ", error.what());
  } catch (const UsageError& error) {
    return fail(bad_usage, "ludex: ", error.what());
  } catch (const std::bad_alloc&) {
    return fail(bad_input, "ludex: ", "out of memory");
  } catch (const std::exception& error) {
    return fail(internal_error, "ludex: internal error: ", error.what());
  }
}

}  // namespace ludex::app
