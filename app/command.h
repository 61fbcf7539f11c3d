#pragma once

#include <cstdint>
#include <functional>
#include <map>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "app/usage.h"
#include "base/option_type.h"
#include "interpreter/compile.h"
#include "match/referee.h"
#include "ui/terminal/console.h"

namespace CLI {
class App;
}

namespace ludex::app {

enum ExitStatus : std::uint8_t { done = 0, bad_input = 1, bad_usage = 2, internal_error = 3 };

struct CommonOptions {
  std::string game;
  bool json = false;
  Engine engine = Engine::automatic;
  std::string instruction_set;  // empty for the fastest
  Passes passes;
  std::optional<std::string> state_file;
  std::optional<std::uint64_t> seed;
  std::map<std::string, std::string> parameters;
  std::map<std::string, std::string> setups;  // by role
};

// Declares one subcommand's arguments. It hides CLI11, which is slow to compile. A name without dashes is a
// positional argument, which is required unless its target is a std::optional. Every command has --json.
class Command {
 public:
  static constexpr std::uint64_t most_threads = 1024;
  static constexpr std::uint64_t very_many = 1'000'000'000'000;

  // It reports failure by an exception, or by its result once it has said why.
  using Action = std::function<ExitStatus(const CommonOptions&, Console&)>;

  explicit Command(CLI::App& parser);

  // `example` follows "ludex NAME".
  void describe(const std::string& summary, const std::string& example);
  // A new object for arguments to be stored in, which lives as long as the command.
  template <class Options>
  Options& keep() {
    return *static_cast<Options*>(kept_.emplace_back(std::make_shared<Options>()).get());
  }
  void on_run(Action action) { action_ = std::move(action); }
  ExitStatus run(Console& console) const { return action_(common_, console); }
  [[nodiscard]] CommandUsage usage() const;

  // These fill in the CommonOptions.
  void add_game();             // GAME, --set and --setup
  void add_engine_options();   // --engine, and the next
  void add_circuit_options();  // --isa and --without
  void add_state_file();
  void add_seed();

  // --time, --iterations, --clock and --start-clock. `default_time` applies if none of the first three is
  // given.
  void add_time_control(TimeControl& control, const std::optional<std::string>& default_time);
  void add_flag(const std::string& name, bool& target, const std::string& help);
  // `form` stands for the value in the help, as FILE does.
  void add_text(const std::string& name, const std::string& form, std::string& target,
                const std::string& help);
  void add_text(const std::string& name, const std::string& form, std::optional<std::string>& target,
                const std::string& help);
  void add_texts(const std::string& name, const std::string& form, std::vector<std::string>& target,
                 const std::string& help);
  // The same, but a positional argument may be left out.
  void add_optional_texts(const std::string& name, const std::string& form, std::vector<std::string>& target,
                          const std::string& help);
  void add_choice(const std::string& name, const std::vector<std::string>& choices, std::string& target,
                  const std::string& help);
  void add_assignments(const std::string& name, const std::string& form,
                       std::map<std::string, std::string>& target, const std::string& help);
  template <class Target>
  void add_count(const std::string& name, Target& target, std::uint64_t lowest, std::uint64_t highest,
                 const std::string& help) {
    add_typed(name, "N", option_type::whole(lowest, highest), target, help);
  }
  template <class Target>
  void add_duration(const std::string& name, Target& target, const std::string& help) {
    add_typed(name, "T", option_type::duration(), target, help);
  }
  template <class Value, class Target>
  void add_typed(const std::string& name, const std::string& form, const OptionType<Value>& type,
                 Target& target, const std::string& help) {
    add_value(name, form, help,
              [&target, name, type](const std::string& text) { target = type.read(name, text); });
  }
  // `parse` throws UsageError for a bad value.
  void add_value(const std::string& name, const std::string& form, const std::string& help,
                 const std::function<void(const std::string&)>& parse);

 private:
  CLI::App& parser_;
  std::string example_;
  std::map<std::string, std::vector<std::string>> choices_;  // by argument
  CommonOptions common_;
  std::vector<std::shared_ptr<void>> kept_;
  Action action_;
};

struct Subcommand {
  std::string name;
  void (*define)(Command&);
};

Usage usage_of(const std::vector<Subcommand>& subcommands);

// Runs the subcommand that the arguments name.
ExitStatus parse_and_run(const std::vector<Subcommand>& subcommands, std::vector<std::string> arguments,
                         Console& console);

}  // namespace ludex::app
