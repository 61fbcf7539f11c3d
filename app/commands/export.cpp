#include "interpreter/export/export.h"

#include <fmt/format.h>

#include "app/commands.h"
#include "app/open_game.h"
#include "base/json.h"
#include "base/write_file.h"
#include "gdl/load.h"
#include "ui/terminal/progress_bar.h"

namespace ludex::app {
namespace {

Json to_json(const gdl::Diagnostics& diagnostics, const gdl::Source& source) {
  Json list = Json::array();
  for (const gdl::Diagnostic& found : diagnostics.all()) {
    const gdl::Location place = source.locate(found.span);
    list.push_back({{"severity", name_of(found.severity)},
                    {"line", place.line},
                    {"column", place.column},
                    {"message", found.message}});
  }
  return list;
}

Json describe(const Exported& exported) {
  Json renamed = Json::array();
  for (const auto& [from, arity, to] : exported.renamed)
    renamed.push_back({{"from", from}, {"arity", arity}, {"to", to}});
  const auto or_null = [](const std::string& name) { return name.empty() ? Json() : Json(name); };
  return {{"language", exported.gdl2 ? "GDL-II" : "GDL"},     {"sentences", exported.sentences},
          {"base_and_input", exported.has_base_and_input},    {"idle_move", or_null(exported.idle_move)},
          {"copy_function", or_null(exported.copy_function)}, {"renamed", renamed}};
}

void save(const std::string& kif, const std::string& path, const gdl::Source& source) {
  std::error_code ignored;
  if (std::filesystem::equivalent(path, source.name(), ignored))
    throw UsageError(fmt::format("--output {} would overwrite the rules being exported", path));
  replace_file(path, kif);
}

bool run_export(const CommonOptions& common, const std::optional<std::string>& output_file,
                Console& console) {
  const gdl::Checked checked = gdl::check_rules(read_rules(common.game), load_options(common));
  Exported exported;
  if (checked.program) {
    const ProgressBar bar(console, "exporting");
    exported = export_kif(*checked.program);
  } else {
    exported.diagnostics = checked.diagnostics;
  }
  const bool done = !exported.diagnostics.has_errors();
  if (done && output_file) save(exported.kif, *output_file, *checked.source);

  if (common.json) {
    Json report = done ? describe(exported) : Json::object();
    report["diagnostics"] = to_json(exported.diagnostics, *checked.source);
    if (done && !output_file) report["kif"] = exported.kif;
    print_json(report, console.out);
    return done;
  }
  for (const gdl::Diagnostic& found : exported.diagnostics.all())
    console.err << render(found, *checked.source) << '\n';
  if (!output_file) console.out << exported.kif;
  return done;
}

}  // namespace

void define_export(Command& command) {
  auto& output_file = command.keep<std::optional<std::string>>();
  command.describe("Write a game as standard GDL or GDL-II in KIF", "tic_tac_toe --output tic_tac_toe.kif");
  command.add_game();
  command.add_text("--output", "FILE", output_file, "Write to this file, not to standard output");
  command.on_run([&](const CommonOptions& common, Console& console) {
    return run_export(common, output_file, console) ? done : bad_input;
  });
}

}  // namespace ludex::app
