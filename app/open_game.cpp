#include "app/open_game.h"

#include <fmt/core.h>

#include <map>
#include <random>

#include "app/progress_bar.h"
#include "gdl/load.h"
#include "gdl/spelling.h"
#include "interpreter/native/backend.h"

namespace ludex::app {
namespace {

namespace fs = std::filesystem;

fs::path rulesets_folder() {
  std::error_code ignored;
  return fs::canonical(program_folder() / "rulesets", ignored);
}

std::map<std::string, fs::path> bundled_rulesets() {
  std::error_code ignored;
  std::map<std::string, fs::path> rulesets;
  for (const fs::directory_entry& entry : fs::directory_iterator(rulesets_folder(), ignored)) {
    if (entry.path().extension() == ".gdl") rulesets[entry.path().stem()] = entry.path();
    if (entry.path().extension() == ".kif") rulesets.try_emplace(entry.path().stem(), entry.path());
  }
  return rulesets;
}

// So that Connect-Four and connectFour both find connect_four.
std::string letters_of(const std::string& name) {
  std::string letters = gdl::lower_case(name);
  std::erase_if(letters, [](char letter) { return letter == '_' || letter == '-' || letter == ' '; });
  return letters;
}

}  // namespace

fs::path program_folder() {
  std::error_code ignored;
  return fs::read_symlink("/proc/self/exe", ignored).parent_path();
}

gdl::Source read_rules(const std::string& game, const fs::path& folder) {
  std::error_code ignored;
  const fs::path file = folder / game;
  const bool is_file = fs::exists(file, ignored) && !fs::is_directory(file, ignored);
  if (is_file || game.find_first_of("/.") != std::string::npos) return gdl::Source::read(file);
  std::string names;
  for (const auto& [name, path] : bundled_rulesets()) {
    if (letters_of(name) == letters_of(game)) return gdl::Source::read(path);
    names += (names.empty() ? "" : ", ") + name;
  }
  throw InputError(
      fmt::format("there is no rule file or bundled ruleset '{}'; the rulesets are {}", game, names));
}

gdl::LoadOptions load_options(const CommonOptions& options) {
  return {gdl::Notation::automatic, options.parameters, rulesets_folder() / "library", true};
}

OpenGame open_game(const CommonOptions& options, Console& console) {
  gdl::Checked checked = gdl::check_rules(read_rules(options.game), load_options(options));
  if (!checked.program) throw gdl::SourceError(checked.diagnostics, *checked.source);
  if (const std::size_t warnings = checked.diagnostics.count(gdl::Severity::warning); warnings > 0) {
    console.err << fmt::format("ludex: {} has {} warning{}, which `ludex check` shows\n", options.game,
                               warnings, warnings == 1 ? "" : "s");
  }
  if (options.state_file)
    gdl::replace_initial_state(*checked.program, gdl::Source::read(*options.state_file));

  Setups setups(checked.program, options.setups);
  CompileOptions how;
  how.engine = options.engine;
  if (!options.instruction_set.empty()) how.backend = &native::backend_named(options.instruction_set);
  const Compiled compiled = [&] {
    const ProgressBar bar(console, "compiling");
    return compile(checked.program, how);
  }();
  if (!compiled.fallback_reason.empty()) {
    console.err << "ludex: using the relational engine, since " << compiled.fallback_reason << '\n';
  }
  return {checked.program, compiled.game, std::move(setups)};
}

std::uint64_t seed_for(const CommonOptions& options) {
  return options.seed ? *options.seed : std::random_device()();
}

std::string describe_engine(const Game& game) {
  return fmt::format("{} engine ({})", game.engine(), game.instruction_set());
}

}  // namespace ludex::app
