#include "app/open_game.h"

#include <fmt/format.h>

#include "base/fresh_seed.h"
#include "interpreter/native/code/backend.h"
#include "match/record_header.h"
#include "match/state_file.h"
#include "ui/terminal/progress_bar.h"

namespace ludex::app {
namespace fs = std::filesystem;

namespace {

std::optional<fs::path> given_folder;

}  // namespace

void set_program_folder(fs::path folder) { given_folder = std::move(folder); }

fs::path program_folder() {
  if (given_folder) return *given_folder;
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

gdl::Checked load_program(const CommonOptions& options, const gdl::Source& moves) {
  const RecordHeader header(moves);
  gdl::LoadOptions how = load_options(options);
  how.recorded_parameters = header.parameters;
  gdl::Checked checked = gdl::check_rules(read_rules(options.game), how);
  if (!checked.program) throw gdl::SourceError(checked.diagnostics, *checked.source);
  if (options.state_file) {
    start_from(*checked.program, gdl::Source::read(*options.state_file));
  } else if (header.state) {
    start_from(*checked.program, *header.state);
  }
  return checked;
}

bool note_other_rules(const gdl::Source& moves, const Game& game, Console& console) {
  const RecordHeader header(moves);
  header.check_fits(game.traits());
  const std::optional<std::string> notice = header.notice_of_other_rules(game.traits());
  if (notice) console.err << "ludex: " << *notice << '\n';
  return notice.has_value();
}

CompileOptions compile_options(const CommonOptions& options) {
  CompileOptions how;
  how.engine = options.engine;
  how.passes = options.passes;
  if (!options.instruction_set.empty()) how.backend = &native::backend_named(options.instruction_set);
  return how;
}

OpenGame open_game(const CommonOptions& options, Console& console, const gdl::Source& moves) {
  const gdl::Checked checked = load_program(options, moves);
  if (const std::size_t warnings = checked.diagnostics.count(gdl::Severity::warning); warnings > 0) {
    console.err << fmt::format("ludex: {} has {} warning{}, which `ludex check` shows\n", options.game,
                               warnings, warnings == 1 ? "" : "s");
  }

  Setups setups(checked.program, options.setups);
  print_notices(setups.notices(), console);
  const CompileOptions how = compile_options(options);
  const Compiled compiled = [&] {
    const ProgressBar bar(console, "compiling");
    return compile(checked.program, how);
  }();
  if (!compiled.fallback_reason.empty()) {
    console.err << "ludex: using the relational engine, since " << compiled.fallback_reason << '\n';
  } else if (options.engine != Engine::relational && how.backend == nullptr &&
             native::machine_code_is_forbidden()) {
    console.err
        << "ludex: this system forbids making machine code, so the circuit runs about 14 times slower\n";
  }
  return {checked.program, compiled.game, std::move(setups),
          note_other_rules(moves, *compiled.game, console)};
}

void print_notices(const Notices& notices, Console& console) {
  constexpr std::size_t most = 10;
  std::size_t shown = 0;
  for (const std::string& notice : notices) {
    if (++shown <= most) console.err << "ludex: " << notice << '\n';
  }
  if (notices.size() > most)
    console.err << fmt::format("ludex: and {} more such notices\n", notices.size() - most);
}

std::uint64_t seed_for(const CommonOptions& options) { return options.seed ? *options.seed : fresh_seed(); }

std::string describe_engine(const Game& game) {
  return fmt::format("{} engine ({})", game.engine(), game.instruction_set());
}

}  // namespace ludex::app
