#include <fmt/format.h>

#include "app/commands.h"
#include "base/json.h"
#include "search/agent_spec.h"

namespace ludex::app {
namespace {

using Kinds = std::vector<const AgentKind*>;

void print_as_json(const Kinds& kinds, std::ostream& out) {
  Json agents = Json::array();
  for (const AgentKind* kind : kinds) {
    Json options = Json::array();
    for (const AgentOption& option : kind->options) {
      options.push_back({{"name", option.name},
                         {"default", option.fallback ? Json(*option.fallback) : Json()},
                         {"values", option.values_taken()},
                         {"help", option.help}});
    }
    agents.push_back(
        {{"name", kind->name}, {"summary", kind->summary}, {"suits", kind->suits}, {"options", options}});
  }
  print_json({{"agents", agents}}, out);
}

void print_as_text(const Kinds& kinds, std::ostream& out) {
  out << "An agent is written name, or name:key=value,key=value. Options are shown with their defaults.\n";
  for (const AgentKind* kind : kinds) {
    out << fmt::format("\n{}: {}\n  suits {}\n", kind->name, kind->summary, kind->suits);
    for (const AgentOption& option : kind->options) {
      const std::string setting = option.fallback ? option.name + "=" + *option.fallback : option.name;
      out << fmt::format("    {:<21} {}\n", setting, option.help);
      if (!option.choices.empty()) out << fmt::format("{:26}{}\n", "", option.values_taken());
    }
  }
}

}  // namespace

void define_agents(Command& command) {
  auto& name = command.keep<std::optional<std::string>>();
  command.describe("List the agents, their options and the games that they suit", "mcts");
  command.add_text("AGENT", "", name, "Just this one");
  command.on_run([&](const CommonOptions& common, Console& console) {
    Kinds kinds;
    for (const AgentKind& kind : agent_kinds()) kinds.push_back(&kind);
    if (name) kinds = {&AgentSpec(*name).kind()};
    (common.json ? print_as_json : print_as_text)(kinds, console.out);
    return done;
  });
}

}  // namespace ludex::app
