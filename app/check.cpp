#include <fmt/core.h>

#include "app/json.h"
#include "app/open_game.h"
#include "arena/trial_play.h"
#include "gdl/load.h"

namespace ludex::app {
namespace {

using gdl::Severity;

Json to_json(Severity severity, gdl::Location place, const std::string& message) {
  return {
      {"severity", name_of(severity)}, {"line", place.line}, {"column", place.column}, {"message", message}};
}

void print_as_json(const gdl::Checked& checked, std::ostream& out) {
  Json list = Json::array();
  for (const gdl::Diagnostic& found : checked.diagnostics.all()) {
    list.push_back(to_json(found.severity, checked.source->locate(found.span), found.message));
  }
  print_json({{"diagnostics", list}}, out);
}

void print_as_text(const gdl::Checked& checked, std::ostream& out) {
  for (const gdl::Diagnostic& found : checked.diagnostics.all())
    out << render(found, *checked.source) << '\n';
  const std::size_t errors = checked.diagnostics.count(Severity::error);
  const std::size_t warnings = checked.diagnostics.count(Severity::warning);
  out << fmt::format("{}: {} error{}, {} warning{}\n", checked.source->name(), errors, errors == 1 ? "" : "s",
                     warnings, warnings == 1 ? "" : "s");
}

// A script that asked for JSON gets it even if the file cannot be read.
gdl::Source read_or_report(const CommonOptions& common, Console& console) {
  try {
    return read_rules(common.game);
  } catch (const InputError& error) {
    if (common.json)
      print_json({{"diagnostics", Json::array({to_json(Severity::error, {}, error.what())})}}, console.out);
    throw;
  }
}

}  // namespace

bool run_check(const CommonOptions& common, Console& console) {
  constexpr Seconds time_for_trials(1);
  gdl::Checked checked = gdl::check_rules(read_or_report(common, console), load_options(common));
  if (checked.program) {
    trial_play(checked.program, common.seed.value_or(0), Deadline::after(time_for_trials),
               checked.diagnostics);
  }
  (common.json ? print_as_json : print_as_text)(checked, console.out);
  return !checked.diagnostics.has_errors();
}

}  // namespace ludex::app
