#include "app/commands.h"
#include "app/open_game.h"
#include "app/usage.h"
#include "app/web_page.h"
#include "base/json.h"
#include "search/agent_spec.h"

namespace ludex::app {
namespace {

// A shell should offer these names, though they are not the only values allowed.
Usage with_names_to_offer(Usage usage) {
  for (CommandUsage& command : usage) {
    for (ArgumentUsage& argument : command.arguments) {
      if (argument.form == "GAME") {
        for (const auto& [name, path] : bundled_rulesets().all()) argument.choices.push_back(name);
      }
      if (argument.form == "PLAYER") argument.choices.emplace_back("human");
      if (argument.form != "PLAYER" && argument.form != "AGENT") continue;
      for (const AgentKind& kind : agent_kinds()) argument.choices.push_back(kind.name);
    }
  }
  return usage;
}

std::string gamemaster_player() {
  const std::string_view page = relay_page("player.html");
  if (page.empty()) throw InputError("this program was built without its web pages, which need npm");
  return std::string(page);
}

std::string generate(const std::string& kind) {
  if (kind == "gamemaster") return gamemaster_player();
  if (kind == "man") return manual_page(usage_of_commands());
  const Usage usage = with_names_to_offer(usage_of_commands());
  return (kind == "bash" ? bash_completion : kind == "zsh" ? zsh_completion : fish_completion)(usage);
}

}  // namespace

void define_generate(Command& command) {
  auto& kind = command.keep<std::string>();
  command.describe("Write the manual page, the completions for a shell, or a player page for Gamemaster",
                   "bash");
  command.add_choice("KIND", {"man", "bash", "zsh", "fish", "gamemaster"}, kind,
                     "What to write to standard output");
  command.on_run([&](const CommonOptions& common, Console& console) {
    if (common.json) {
      print_json({{"kind", kind}, {"text", generate(kind)}}, console.out);
    } else {
      console.out << generate(kind);
    }
    return done;
  });
}

}  // namespace ludex::app
