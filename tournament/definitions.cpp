#include "tournament/definitions.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <sstream>

#include "base/build.h"
#include "base/digest.h"
#include "protocols/exec/command.h"
#include "protocols/exec/exec_agent.h"

namespace ludex::tournament {
namespace {

std::string time_text(Seconds time) {
  return time < Seconds(1) ? fmt::format("{:g}ms", time.count() * 1000) : fmt::format("{:g}s", time.count());
}

void add_budget(const TimeControl& control, Properties& properties) {
  if (control.per_move) properties.emplace_back("time", time_text(*control.per_move));
  if (control.per_game) properties.emplace_back("clock", time_text(*control.per_game));
  if (control.iterations) properties.emplace_back("iterations", fmt::to_string(*control.iterations));
  if (control.start_clock) properties.emplace_back("start_clock", time_text(*control.start_clock));
}

std::string joined(const Properties& properties, std::string_view separator) {
  std::string text;
  for (const auto& [key, value] : properties)
    text += fmt::format("{}{}={}", text.empty() ? "" : separator, key, value);
  return text;
}

std::map<std::string, std::string> properties_of(const std::string& definition) {
  std::map<std::string, std::string> properties;
  std::istringstream lines(definition);
  for (std::string line; std::getline(lines, line);) {
    const std::size_t equals = std::min(line.find('='), line.size());
    properties[line.substr(0, equals)] = line.substr(std::min(equals + 1, line.size()));
  }
  return properties;
}

}  // namespace

PlannedGame define_game(const std::string& name, const ReadyGame& game, std::uint64_t seed) {
  Properties conditions;
  add_budget(game.control, conditions);
  conditions.emplace_back("opening", fmt::to_string(game.opening));
  conditions.emplace_back("engine", game.game->engine());

  PlannedGame planned{name, {}, in_hex(game.game->traits().fingerprint), joined(conditions, ", "), {}};
  conditions.emplace_back("rules", planned.rules_hash);
  if (const std::uint64_t lists = game.setups.digest(*game.game); lists != 0)
    conditions.emplace_back("setups", in_hex(lists));
  conditions.emplace_back("seed", fmt::to_string(seed));
  planned.definition = joined(conditions, "\n");
  for (const Role role : game.seats) planned.seats.push_back(game.game->role_name(role));
  return planned;
}

PlannedAgent define_agent(const AgentEntry& entry, const ReadyAgent& agent) {
  const AgentKind& kind = agent.spec.kind();
  const OptionValues& options = agent.spec.options();
  const bool is_program = kind.name == exec::kind_name;
  Properties properties{{"agent", kind.name}, {"ludex", std::string(program_version())}};
  for (const AgentOption& option : kind.options) {
    if (!options.has(option.name) || (is_program && (option.name == "folder" || option.name == "timeout")))
      continue;
    const std::string& value = options.text(option.name);
    properties.emplace_back(option.name,
                            option.names_a_file ? in_hex(Digest().add_file(value).value()) : value);
  }
  if (is_program) {
    Digest program;
    const std::string command = options.has("command") ? options.text("command") : "";
    for (const auto& file : exec::files_of_command(command, options.text("folder"))) program.add_file(file);
    properties.emplace_back("program", in_hex(program.value()));
  }
  if (agent.budget) add_budget(*agent.budget, properties);
  properties.emplace_back("threads", fmt::to_string(agent.threads));
  return {entry.name, joined(properties, "\n"), entry.family, entry.grid};
}

std::string describe_change(const std::string& old_definition, const std::string& new_definition) {
  auto before = properties_of(old_definition);
  auto after = properties_of(new_definition);
  for (const auto& entry : before) after.try_emplace(entry.first, "unset");
  std::vector<std::string> changes;
  for (const auto& [key, value] : after) {
    const std::string& old_value = before.try_emplace(key, "unset").first->second;
    if (old_value != value) changes.push_back(fmt::format("{}: {} -> {}", key, old_value, value));
  }
  return fmt::to_string(fmt::join(changes, ", "));
}

}  // namespace ludex::tournament
