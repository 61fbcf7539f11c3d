#include "app/open_game.h"

#include <fmt/format.h>

#include <random>

#include "gdl/load.h"
#include "interpreter/native/code/backend.h"
#include "ui/terminal/progress_bar.h"

namespace ludex::app {
namespace fs = std::filesystem;

fs::path program_folder() {
  std::error_code ignored;
  return fs::read_symlink("/proc/self/exe", ignored).parent_path();
}

Rulesets bundled_rulesets() {
  std::error_code ignored;
  const fs::path installed = program_folder() / LUDEX_RULESETS_FROM_PROGRAM;
  const fs::path linked = program_folder() / "rulesets";
  return Rulesets(
      fs::weakly_canonical(fs::is_directory(linked / "library", ignored) ? linked : installed, ignored));
}

gdl::Source read_rules(const std::string& game) { return bundled_rulesets().read(game); }

gdl::LoadOptions load_options(const CommonOptions& options) {
  return bundled_rulesets().load_options(options.parameters);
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
  how.passes = options.passes;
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
