#include "match/rulesets.h"

#include <fmt/format.h>

#include "base/errors.h"
#include "base/spelling.h"

namespace ludex {
namespace {

namespace fs = std::filesystem;

// So that My-Game and myGame both find my_game.
std::string letters_of(const std::string& name) {
  std::string letters = lower_case(name);
  std::erase_if(letters, [](char letter) { return letter == '_' || letter == '-' || letter == ' '; });
  return letters;
}

}  // namespace

std::map<std::string, fs::path> Rulesets::all() const {
  std::error_code ignored;
  std::map<std::string, fs::path> rulesets;
  for (const fs::directory_entry& entry : fs::directory_iterator(folder_, ignored)) {
    if (entry.path().extension() == ".gdl") rulesets[entry.path().stem()] = entry.path();
    if (entry.path().extension() == ".kif") rulesets.try_emplace(entry.path().stem(), entry.path());
  }
  return rulesets;
}

gdl::Source Rulesets::read(const std::string& game, const fs::path& start) const {
  std::error_code ignored;
  const fs::path file = start / game;
  const bool is_file = fs::exists(file, ignored) && !fs::is_directory(file, ignored);
  if (is_file || game.find_first_of("/.") != std::string::npos) return gdl::Source::read(file);
  std::string names;
  for (const auto& [name, path] : all()) {
    if (letters_of(name) == letters_of(game)) return gdl::Source::read(path);
    names += (names.empty() ? "" : ", ") + name;
  }
  throw InputError(fmt::format("there is no rule file or bundled ruleset '{}'; the rulesets are {}", game,
                               names.empty() ? "missing from " + folder_.string() : names));
}

gdl::LoadOptions Rulesets::load_options(std::map<std::string, std::string> parameters) const {
  return {gdl::Notation::automatic, std::move(parameters), folder_ / "library", true};
}

}  // namespace ludex
