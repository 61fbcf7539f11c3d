#pragma once

#include "tournament/report/report.h"
#include "tournament/report/table.h"

// What ran: all that it takes to repeat a tournament.
namespace ludex::report {

// With every default, and with a hash for each file. An option that the agent decides for itself is empty.
tournament::Properties options_of(const tournament::PlannedAgent& agent);

ReportTable agents_table(const Report& report);
ReportTable rules_table(const Report& report);
// A row for each build and kind of machine.
ReportTable machines_table(const Report& report);

}  // namespace ludex::report
