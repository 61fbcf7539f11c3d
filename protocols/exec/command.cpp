#include "protocols/exec/command.h"

#include <fmt/format.h>
#include <unistd.h>

#include <cstdlib>
#include <optional>
#include <sstream>

#include "base/errors.h"

namespace ludex::exec {
namespace {

namespace fs = std::filesystem;

bool is_file(const fs::path& path) {
  std::error_code ignored;
  return fs::is_regular_file(path, ignored);
}

bool can_run(const fs::path& path) { return is_file(path) && ::access(path.c_str(), X_OK) == 0; }

std::vector<std::string> words_of(const std::string& command, const fs::path& folder) {
  // A path with spaces needs no quotes if it is all there is.
  if (is_file(folder / command)) return {command};
  std::vector<std::string> words;
  char quote = 0;
  bool in_word = false;
  for (const char letter : command) {
    const bool separates = quote == 0 && (letter == ' ' || letter == '\t');
    if (!separates && !in_word) words.emplace_back();
    in_word = !separates;
    if (separates) continue;
    if (quote == 0 ? letter == '"' || letter == '\'' : letter == quote) {
      quote = quote == 0 ? letter : '\0';
    } else {
      words.back() += letter;
    }
  }
  if (quote != 0) throw InputError(fmt::format("a quote is not closed in {}", command));
  if (words.empty()) throw InputError("it needs a program, as in exec:./my_agent.py");
  return words;
}

std::optional<fs::path> find_on_path(const std::string& name) {
  const char* const variable = std::getenv("PATH");
  if (variable == nullptr || name.find('/') != std::string::npos) return std::nullopt;
  std::istringstream folders(variable);
  for (std::string folder; std::getline(folders, folder, ':');) {
    if (can_run(fs::path(folder) / name)) return fs::path(folder) / name;
  }
  return std::nullopt;
}

}  // namespace

std::vector<std::string> resolve_command(const std::string& command, const fs::path& folder) {
  std::vector<std::string> words = words_of(command, folder);
  const fs::path nearby = (folder / words.front()).lexically_normal();
  const std::optional<fs::path> program = can_run(nearby) ? nearby : find_on_path(words.front());
  if (!program && is_file(nearby)) {
    throw InputError(
        fmt::format("{} is not executable; use chmod +x, or put its interpreter before it", nearby.string()));
  }
  if (!program) throw InputError(fmt::format("there is no program {}", nearby.string()));
  words.front() = fs::absolute(*program);
  return words;
}

std::vector<fs::path> files_of_command(const std::string& command, const fs::path& folder) {
  const std::vector<std::string> words = resolve_command(command, folder);
  const fs::path program = words.front();
  const bool named_by_path = is_file(folder / words_of(command, folder).front());
  std::vector<fs::path> files;
  if (named_by_path) files.push_back(program);
  // Later arguments are left out, since the program may write to them.
  if (named_by_path && program.parent_path().filename() != "bin") return files;
  for (std::size_t index = 1; index < words.size(); ++index) {
    if (words[index].starts_with('-')) continue;
    if (is_file(folder / words[index])) files.push_back(folder / words[index]);
    break;
  }
  return files.empty() ? std::vector{program} : files;
}

}  // namespace ludex::exec
