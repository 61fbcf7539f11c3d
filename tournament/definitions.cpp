#include "tournament/definitions.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include "base/digest.h"
#include "gdl/program.h"
#include "protocols/exec/command.h"
#include "protocols/exec/exec_agent.h"
#include "search/net/net_option.h"

namespace ludex::tournament {
namespace {

std::string time_text(Seconds time) {
  return time < Seconds(1) ? fmt::format("{:g}ms", time.count() * 1000) : fmt::format("{:g}s", time.count());
}

// Each key starts with `prefix`.
void add_options(const AgentSpec& spec, const std::string& prefix, PlannedAgent& planned,
                 std::vector<std::string>& unset) {
  Properties& properties = planned.definition;
  const OptionValues& options = spec.options();
  const bool is_program = spec.kind().name == exec::kind_name;
  properties.emplace_back(prefix + "agent", spec.kind().name);
  for (const AgentOption& option : spec.kind().options) {
    if (is_program && (option.name == "folder" || option.name == "timeout")) continue;
    const std::string key = prefix + option.name;
    if (!options.has(option.name)) {
      unset.push_back(key);
      continue;
    }
    const std::string& value = options.text(option.name);
    if (option.name == inner_agent_option) {
      add_options(AgentSpec(value), key + ".", planned, unset);
    } else if (net::gives_a_path(option, options)) {
      properties.emplace_back(key, in_hex(Digest().add_file(value).value()));
      planned.details.emplace_back(fmt::format("{}{}", PlannedAgent::path_prefix, key), value);
    } else {
      properties.emplace_back(key, value);
    }
  }
  if (!is_program) return;
  const auto text_of = [&](const std::string& key) { return options.has(key) ? options.text(key) : ""; };
  Digest program;
  for (const auto& file : exec::files_of_command(text_of("command"), text_of("folder")))
    program.add_file(file);
  properties.emplace_back(prefix + "program", in_hex(program.value()));
}

}  // namespace

Properties properties_of(const TimeControl& control) {
  Properties properties;
  if (control.per_move) properties.emplace_back("time", time_text(*control.per_move));
  if (control.per_game) properties.emplace_back("clock", time_text(*control.per_game));
  if (control.iterations) properties.emplace_back("iterations", fmt::to_string(*control.iterations));
  if (control.start_clock) properties.emplace_back("start_clock", time_text(*control.start_clock));
  return properties;
}

std::string agent_text(const AgentSpec& spec) {
  std::vector<std::string> settings;
  for (const AgentOption& option : spec.kind().options) {
    if (!spec.options().has(option.name)) continue;
    const std::string& value = spec.options().text(option.name);
    if (value == option.fallback) continue;
    const bool is_plain = value.find_first_of(",(\" ") == std::string::npos;
    settings.push_back(fmt::format("{}={}", option.name, is_plain ? value : "(" + value + ")"));
  }
  return settings.empty() ? spec.kind().name
                          : fmt::format("{}:{}", spec.kind().name, fmt::join(settings, ","));
}

PlannedGame define_game(const std::string& name, const ReadyGame& game, std::uint64_t seed) {
  const GameTraits& traits = game.game->traits();
  PlannedGame planned{name, properties_of(game.control), {}};
  Properties& definition = planned.definition;
  definition.emplace_back("opening", fmt::to_string(game.opening));
  definition.emplace_back("engine", game.game->engine());
  definition.emplace_back("rules", in_hex(traits.fingerprint));
  for (const auto& [parameter, value] : traits.program->parameters)
    definition.emplace_back(fmt::format("{}{}", PlannedGame::parameter_prefix, parameter), value);
  if (const std::uint64_t lists = game.setups.digest(*game.game); lists != 0)
    definition.emplace_back("setups", in_hex(lists));
  definition.emplace_back("seed", fmt::to_string(seed));
  for (const Role role : game.seats) planned.seats.push_back(game.game->role_name(role));
  return planned;
}

PlannedAgent define_agent(const AgentEntry& entry, const ReadyAgent& agent) {
  PlannedAgent planned{entry.name, {}, entry.family, entry.grid};
  std::vector<std::string> unset;
  add_options(agent.spec, "", planned, unset);
  planned.details.emplace_back("unset", fmt::to_string(fmt::join(unset, " ")));
  if (agent.budget) std::ranges::copy(properties_of(*agent.budget), std::back_inserter(planned.definition));
  planned.definition.emplace_back("threads", fmt::to_string(agent.threads));
  return planned;
}

}  // namespace ludex::tournament
