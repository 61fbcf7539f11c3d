#include <fmt/format.h>
#include <fmt/ranges.h>

#include <cerrno>
#include <cstdlib>
#include <map>

#include "app/commands.h"
#include "app/open_game.h"
#include "authoring/check/places.h"
#include "authoring/check/trial_play.h"
#include "authoring/explain/wording.h"
#include "base/json.h"
#include "gdl/load.h"
#include "match/moves_file.h"
#include "ui/scene/advised/display_check.h"
#include "ui/terminal/progress_bar.h"

namespace ludex::app {
namespace {

using explain::counted;
using gdl::Severity;

struct CheckOptions {
  std::optional<std::uint64_t> matches;
  std::optional<std::string> record_folder;
  bool costs = false;
};

std::filesystem::path make_temporary_folder() {
  std::error_code failure;
  std::string path = std::filesystem::temp_directory_path(failure) / "ludex-check-XXXXXX";
  if (!failure && mkdtemp(path.data()) == nullptr) failure = {errno, std::generic_category()};
  if (failure) throw InputError("cannot make a temporary folder: " + failure.message());
  return path;
}

// The diagnostics of the text, joined by those of play, whose matches it saves.
class CheckOutcome {
 public:
  CheckOutcome(gdl::Checked checked, const std::optional<std::string>& folder)
      : checked_(std::move(checked)) {
    if (folder) folder_.emplace(*folder);
  }

  [[nodiscard]] bool has_errors() const { return checked_.diagnostics.has_errors(); }

  void add_play(const check::CheckReport& play) {
    matches_ = play.matches;
    out_of_work_ = play.out_of_work;
    for (const check::Finding& finding : play.findings) {
      gdl::Diagnostic diagnostic = finding.diagnostic;
      Json fields = {{"kind", finding.kind}};
      if (finding.role) fields["role"] = play.game->role_name(*finding.role);
      if (finding.percent) fields["percent"] = *finding.percent;
      if (!finding.evidence.empty()) diagnostic.message += save(finding.evidence, *play.game, fields);
      checked_.diagnostics.add(diagnostic.severity, diagnostic.span, diagnostic.message);
      fields_of_play_[diagnostic] = std::move(fields);
    }
  }

  void print_as_json(std::ostream& out) const {
    Json list = Json::array();
    for (const gdl::Diagnostic& found : checked_.diagnostics.all()) {
      Json entry = to_json(found.severity, checked_.source->locate(found.span), found.message);
      if (const std::string& file = checked_.source->file_name(found.span); file != checked_.source->name())
        entry["file"] = file;
      if (const auto more = fields_of_play_.find(found); more != fields_of_play_.end())
        entry.update(more->second);
      list.push_back(std::move(entry));
    }
    print_json({{"diagnostics", list}, {"matches", matches_}, {"out_of_work", out_of_work_}}, out);
  }

  void print_as_text(std::ostream& out) const {
    const gdl::Diagnostics& diagnostics = checked_.diagnostics;
    for (const gdl::Diagnostic& found : diagnostics.all()) out << render(found, *checked_.source) << '\n';
    out << fmt::format("{}: {}, {}", checked_.source->name(),
                       counted(diagnostics.count(Severity::error), "error", "errors"),
                       counted(diagnostics.count(Severity::warning), "warning", "warnings"));
    if (const std::size_t notes = diagnostics.count(Severity::note); notes > 0)
      out << ", " << counted(notes, "note", "notes");
    if (checked_.program) out << "; played " << counted(matches_, "random match", "random matches");
    out << (out_of_work_ ? " (the game is slow; --matches N plays more)\n" : "\n");
  }

  static Json to_json(Severity severity, gdl::Location place, const std::string& message) {
    return {{"severity", name_of(severity)},
            {"line", place.line},
            {"column", place.column},
            {"message", message}};
  }

 private:
  // Returns the end of the message. A full disk must not hide the fault itself.
  std::string save(const std::vector<check::PlayedLine>& lines, const Game& game, Json& fields) {
    std::vector<std::string> paths;
    try {
      if (!folder_) folder_.emplace(make_temporary_folder());
      for (const check::PlayedLine& line : lines) {
        MatchRecord record;
        record.setup = line.setup;
        record.moves = line.steps;
        paths.push_back(folder_->save(game, std::vector<std::string>(game.role_count(), "random"), record));
      }
    } catch (const InputError& error) {
      return fmt::format("; the moves were not saved: {}", error.what());
    }
    fields["moves_files"] = paths;
    return fmt::format("; replay {}", fmt::join(paths, " and "));
  }

  gdl::Checked checked_;
  std::optional<RecordFolder> folder_;
  std::map<gdl::Diagnostic, Json> fields_of_play_;
  std::uint64_t matches_ = 0;
  bool out_of_work_ = false;
};

// A script that asked for JSON gets it even if the file cannot be read.
gdl::Source read_or_report(const CommonOptions& common, Console& console) {
  try {
    return read_rules(common.game);
  } catch (const InputError& error) {
    const Json only = CheckOutcome::to_json(Severity::error, {}, error.what());
    if (common.json) print_json({{"diagnostics", Json::array({only})}, {"matches", 0}}, console.out);
    throw;
  }
}

check::CheckReport not_played(Severity severity, const gdl::Program& program, const InputError& cause) {
  const std::string message = fmt::format("no match was played: {}", cause.what());
  const gdl::Span place = check::first_rule_for(program, gdl::keyword::setup);
  check::CheckReport report;
  report.findings.push_back({"setup", {place, severity, message}, std::nullopt, {}});
  return report;
}

check::CheckReport play(const std::shared_ptr<const gdl::Program>& program, const CommonOptions& common,
                        const CheckOptions& options, Console& console) {
  check::CheckPlan plan;
  plan.seed = common.seed.value_or(0);
  plan.costs = options.costs;
  if (options.matches) {
    plan.matches = *options.matches;
    plan.work.reset();
  }
  try {
    plan.setups = Setups(program, common.setups);
    print_notices(plan.setups.notices(), console);
  } catch (const InputError& bad_list) {
    return not_played(Severity::error, *program, bad_list);
  }
  try {
    static_cast<void>(plan.setups.first());
  } catch (const InputError& no_list) {
    return not_played(Severity::note, *program, no_list);
  }
  return check::play(program, plan, ProgressBar(console, "playing").callback());
}

bool run_check(const CommonOptions& common, const CheckOptions& options, Console& console) {
  gdl::Checked checked = gdl::check_rules(read_or_report(common, console), load_options(common));
  const std::shared_ptr<const gdl::Program> program = checked.program;
  if (program) scene::check_display(program, options.matches != 0, checked.diagnostics);
  CheckOutcome report(std::move(checked), options.record_folder);
  if (program) report.add_play(play(program, common, options, console));
  if (common.json) {
    report.print_as_json(console.out);
  } else {
    report.print_as_text(console.out);
  }
  return !report.has_errors();
}

}  // namespace

void define_check(Command& command) {
  auto& options = command.keep<CheckOptions>();
  command.describe("Report what is wrong with a rule file", "my_game.kif");
  command.add_game();
  command.add_count("--matches", options.matches, 0, Command::very_many,
                    "Random matches to play (default 2000, or as many as take a few seconds)");
  command.add_text("--record", "FOLDER", options.record_folder,
                   "Save the matches that show faults here, not in a temporary folder");
  command.add_flag("--costs", options.costs, "Name the rules that cost most, even if the game is fast");
  command.add_seed();
  command.on_run([&](const CommonOptions& common, Console& console) {
    return run_check(common, options, console) ? done : bad_input;
  });
}

}  // namespace ludex::app
