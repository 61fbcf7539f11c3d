#include "app/command.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <CLI/CLI.hpp>
#include <algorithm>
#include <deque>

#include "base/build.h"
#include "base/spelling.h"

namespace ludex::app {
namespace {

bool is_positional(const std::string& name) { return !name.starts_with('-'); }

CLI::Option* with_form(CLI::Option* option, const std::string& name, const std::string& form) {
  return option->type_name(is_positional(name) ? "" : form);
}

std::string form_of(const std::vector<std::string>& choices) {
  return fmt::format("{{{}}}", fmt::join(choices, ","));
}

}  // namespace

Command::Command(CLI::App& parser) : parser_(parser) { add_flag("--json", common_.json, "Print JSON"); }

void Command::describe(const std::string& summary, const std::string& example) {
  parser_.description(summary);
  example_ = fmt::format("ludex {} {}", parser_.get_name(), example);
  parser_.footer("Example:\n  " + example_);
}

CommandUsage Command::usage() const {
  CommandUsage usage{parser_.get_name(), parser_.get_description(), example_};
  for (const CLI::Option* option : parser_.get_options()) {
    if (option == parser_.get_help_ptr()) continue;
    const std::string name = option->get_name();
    ArgumentUsage argument{name, is_positional(name) ? name : option->get_type_name(),
                           option->get_description()};
    if (const auto choices = choices_.find(name); choices != choices_.end()) {
      argument.choices = choices->second;
      argument.form = is_positional(name) ? name : "CHOICE";
    }
    argument.required = option->get_required();
    argument.repeats = option->get_items_expected_max() > 1;
    usage.arguments.push_back(std::move(argument));
  }
  return usage;
}

void Command::add_game() {
  add_text("GAME", "", common_.game, "A rule file, or the name of a bundled ruleset");
  add_assignments("--set", "NAME=VALUE", common_.parameters, "Set one of the rules' parameters");
  add_assignments("--setup", "ROLE=FILE", common_.setups, "What a role brings, such as a deck list");
}

void Command::add_engine_options() {
  const std::vector<std::string>& names = choices_["--engine"] = {"auto", "relational", "circuit"};
  add_value("--engine", form_of(names), "By default the circuit, if it can be built",
            [this, names](const std::string& text) {
              constexpr std::array engines = {Engine::automatic, Engine::relational, Engine::circuit};
              common_.engine = engines.at(option_type::choice(names).read("--engine", text));
            });
  add_circuit_options();
}

void Command::add_circuit_options() {
  add_choice("--isa", {"avx512", "avx2", "portable"}, common_.instruction_set,
             "The circuit's instruction set; by default the fastest");
  const std::vector<std::string> passes(pass_names.begin(), pass_names.end());
  const auto switch_off = [this, passes](const std::vector<std::string>& names) {
    for (const std::string& name : names)
      common_.passes.switched_off.set(option_type::choice(passes).read("--without", name));
  };
  parser_
      .add_option_function<std::vector<std::string>>("--without", switch_off,
                                                     "Switch off these passes of the circuit's optimiser")
      ->delimiter(',')
      ->allow_extra_args(false)
      ->type_name("PASS:" + form_of(passes));
}

void Command::add_state_file() {
  add_text("--state", "FILE", common_.state_file, "Start from the facts in this file");
}

void Command::add_seed() {
  add_count("--seed", common_.seed, 0, std::numeric_limits<std::uint64_t>::max(),
            "Seed for the random numbers");
}

void Command::add_time_control(TimeControl& control, const std::optional<std::string>& default_time) {
  add_duration("--time", control.per_move,
               "Time for each move" + (default_time ? " (default " + *default_time + ")" : ""));
  parser_.callback([&control, default_time] {
    if (default_time && !control.per_move && !control.per_game && !control.iterations)
      control.per_move = option_type::duration().read("--time", *default_time);
  });
  add_count("--iterations", control.iterations, 1, very_many, "Iterations for each move, in place of --time");
  add_duration("--clock", control.per_game, "Time for a whole game, in place of --time");
  add_duration("--start-clock", control.start_clock, "Time to think before the first move");
}

void Command::add_flag(const std::string& name, bool& target, const std::string& help) {
  parser_.add_flag(name, target, help);
}

void Command::add_text(const std::string& name, const std::string& form, std::string& target,
                       const std::string& help) {
  add_value(name, form, help, [&target](const std::string& text) { target = text; });
}

void Command::add_text(const std::string& name, const std::string& form, std::optional<std::string>& target,
                       const std::string& help) {
  with_form(parser_.add_option(name, target, help), name, form);
}

void Command::add_texts(const std::string& name, const std::string& form, std::vector<std::string>& target,
                        const std::string& help) {
  with_form(parser_.add_option(name, target, help), name, form)->required(is_positional(name));
}

void Command::add_optional_texts(const std::string& name, const std::string& form,
                                 std::vector<std::string>& target, const std::string& help) {
  with_form(parser_.add_option(name, target, help), name, form)->allow_extra_args(is_positional(name));
}

void Command::add_choice(const std::string& name, const std::vector<std::string>& choices,
                         std::string& target, const std::string& help) {
  choices_[name] = choices;
  add_value(name, "", help, [&target, name, choices](const std::string& text) {
    target = choices[option_type::choice(choices).read(name, text)];
  });
  parser_.get_option(name)->type_name(form_of(choices));
}

void Command::add_assignments(const std::string& name, const std::string& form,
                              std::map<std::string, std::string>& target, const std::string& help) {
  const auto parse = [&target, name, form](const std::vector<std::string>& texts) {
    for (const std::string_view text : texts) {
      const std::size_t equals = text.find('=');
      if (equals == std::string_view::npos) throw UsageError(must_be(name, form, text));
      target[std::string(without_margins(text.substr(0, equals)))] = without_margins(text.substr(equals + 1));
    }
  };
  parser_.add_option_function<std::vector<std::string>>(name, parse, help)
      ->type_name(form)
      ->allow_extra_args(false);
}

void Command::add_value(const std::string& name, const std::string& form, const std::string& help,
                        const std::function<void(const std::string&)>& parse) {
  with_form(parser_.add_option_function<std::string>(name, parse, help), name, form)
      ->required(is_positional(name));
}

Usage usage_of(const std::vector<Subcommand>& subcommands) {
  CLI::App app;
  Usage usage;
  for (const Subcommand& subcommand : subcommands) {
    Command command(*app.add_subcommand(subcommand.name));
    subcommand.define(command);
    usage.push_back(command.usage());
  }
  return usage;
}

ExitStatus parse_and_run(const std::vector<Subcommand>& subcommands, std::vector<std::string> arguments,
                         Console& console) {
  CLI::App app("Ludex plays any game from its rules.", "ludex");
  app.set_version_flag("--version", fmt::format("ludex {} ({})", program_version(), program_build()));
  app.require_subcommand(0, 1);
  app.footer("Example:\n  ludex match connect_four mcts random --games 10 --time 100ms");
  std::deque<Command> commands;
  for (const Subcommand& subcommand : subcommands)
    subcommand.define(commands.emplace_back(*app.add_subcommand(subcommand.name)));

  std::ranges::reverse(arguments);
  try {
    app.parse(arguments);
  } catch (const CLI::ParseError& error) {
    return app.exit(error, console.out, console.err) == 0 ? done : bad_usage;
  }
  for (std::size_t index = 0; index < subcommands.size(); ++index) {
    if (app.got_subcommand(subcommands[index].name)) return commands[index].run(console);
  }
  console.err << app.help();
  return bad_usage;
}

}  // namespace ludex::app
