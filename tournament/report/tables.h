#pragma once

#include "tournament/report/report.h"
#include "tournament/report/table.h"

// The tables of a report. Every format is written from these, so a column that is added here is in all.
namespace ludex::report {

// Of one game, or of all together.
struct Section {
  std::string title;
  std::string conditions;  // with the rules' parameters
  const Results* results = nullptr;
  std::optional<std::size_t> game = {};
};

Section game_section(const Report& report, std::size_t game);
// With one game it is that game's.
Section overall_section(const Report& report);
// The one for all games comes first, if there are several.
std::vector<Section> sections_of(const Report& report);

// The label of the build that played the matches, or else the labels of all that did.
std::string builds_text(const Report& report);
// Such as "300 matches, seed 1".
std::string summary_line(const Report& report);

// These have a row for each agent, the best first.
ReportTable standings_table(const Report& report, const Section& section);
ReportTable cost_table(const Report& report, const Section& section);
ReportTable standings_with_costs(const Report& report, const Section& section);

ReportTable pairs_table(const Report& report, const Section& section);
// Without rows if nobody met. Agents are in the order of the standings. In a gauntlet or with many agents,
// the columns are only the opponents needed to show each pair, or else it is the table of pairs.
ReportTable cross_table(const Report& report, const Section& section, std::size_t most_columns);

// These have rows only if there is something to say.
ReportTable games_table(const Report& report);
ReportTable roles_table(const Report& report);
ReportTable tests_table(const Report& report);
ReportTable failures_table(const Report& report);

// What a tournament would play.
ReportTable plan_table(const tournament::Plan& plan);

}  // namespace ludex::report
