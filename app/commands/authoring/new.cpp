#include <fmt/format.h>

#include "app/commands.h"
#include "app/open_game.h"
#include "authoring/new_game.h"
#include "base/json.h"
#include "base/write_file.h"

namespace ludex::app {
namespace {

struct NewOptions {
  std::string file;
  std::string kind = "board";
};

// So that the commands that it suggests can be pasted.
std::string for_a_shell(const std::string& word) {
  const auto is_plain = [](unsigned char byte) {
    return byte >= 0x80 || std::isalnum(byte) != 0 ||
           std::string_view("_-./").find(static_cast<char>(byte)) != std::string_view::npos;
  };
  if (std::ranges::all_of(word, is_plain)) return word;
  std::string quoted = "'";
  for (const char byte : word) quoted += byte == '\'' ? "'\\''" : std::string(1, byte);
  return quoted + "'";
}

void run_new(const CommonOptions& common, const NewOptions& options, Console& console) {
  std::filesystem::path file = options.file;
  if (file.stem().empty() || file.stem().string().starts_with('.'))
    throw UsageError(fmt::format("'{}' is no name for a game; try one such as my_game", options.file));
  if (file.extension() != ".gdl") file += ".gdl";
  const std::string rules = authoring::new_game(bundled_rulesets(), options.kind, file.stem());
  if (!write_new_file(file, rules))
    throw InputError(
        fmt::format("{} is there already, and was left as it is; choose another name", file.string()));
  if (common.json) return print_json({{"file", file.string()}, {"kind", options.kind}}, console.out);
  console.out << fmt::format("Wrote {0}, a {1} game. Next:\n  ludex play {2}\n  ludex test {2}\n",
                             file.string(), options.kind, for_a_shell(file));
}

}  // namespace

void define_new(Command& command) {
  auto& options = command.keep<NewOptions>();
  command.describe("Start a rule file from a game that already plays", "my_game --kind card");
  command.add_text("NAME", "", options.file, "The file to make; .gdl is added if it is missing");
  command.add_choice("--kind", authoring::template_kinds(), options.kind, "What to start from");
  command.on_run([&](const CommonOptions& common, Console& console) {
    run_new(common, options, console);
    return done;
  });
}

}  // namespace ludex::app
