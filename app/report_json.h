#pragma once

#include <optional>
#include <ostream>

#include "tournament/report/report.h"

namespace ludex::app {

// What `tournament` adds to a report.
struct RunSummary {
  std::string database;
  std::uint64_t played = 0;
};

void print_report_as_json(const report::Report& report, const std::optional<RunSummary>& run,
                          std::ostream& out);

// For a dry run.
void print_plan_as_json(const tournament::Plan& plan, std::ostream& out);

}  // namespace ludex::app
