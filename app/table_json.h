#pragma once

#include "base/json.h"
#include "tournament/plan.h"
#include "tournament/report/table.h"

namespace ludex::app {

// An object for each row, in which an estimate has a twin such as `elo_interval`. The column with the key
// `named_by` becomes its name.
Json rows_as_json(report::ReportTable table, std::string_view named_by = {});

Json properties_as_json(const tournament::Properties& properties);

}  // namespace ludex::app
