#pragma once

#include "tournament/report/report.h"
#include "tournament/report/table.h"

namespace ludex::report {

// Of one game, or of all together. With one game there is only its own.
struct Section {
  std::string title;
  std::string conditions;
  const Results* results = nullptr;
};

// The one for all games comes first.
std::vector<Section> sections_of(const Report& report);

// Such as "300 matches, seed 1".
std::string summary_line(const Report& report);

ReportTable standings_table(const Report& report, const Results& results);
ReportTable cost_table(const Report& report, const Results& results);
ReportTable pairs_table(const Report& report, const Results& results);
// Without rows if nobody met. Agents are in the order of the standings. In a gauntlet or with many agents,
// the columns are only the opponents needed to show each pair, or else it is the table of pairs.
ReportTable cross_table(const Report& report, const Results& results, std::size_t most_columns);

// These have rows only if there is something to say.
ReportTable design_table(const Report& report);
ReportTable seats_table(const Report& report);
ReportTable tests_table(const Report& report);
ReportTable failures_table(const Report& report);
// Those of the four that have rows.
std::vector<ReportTable> closing_tables(const Report& report);

std::string_view name_of(statistics::Verdict verdict);

}  // namespace ludex::report
