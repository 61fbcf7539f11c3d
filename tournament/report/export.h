#pragma once

#include <functional>

#include "tournament/report/report.h"
#include "tournament/report/table.h"

// A tournament's results as flat tables, for CSV and for data frames. Seeds are text, since they have 64
// bits.
namespace ludex::report {

// The first is the default.
std::vector<std::string> csv_tables();

// Gives a table in parts with the same columns, at least one, until `take` returns false. So the tables of
// matches and moves need no more memory than one match. Throws UsageError for an unknown name.
void export_table(const Report& report, const tournament::Store& store, const std::string& name,
                  const std::function<bool(const ReportTable&)>& take);

}  // namespace ludex::report
