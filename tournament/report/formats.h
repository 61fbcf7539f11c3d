#pragma once

#include <ostream>

#include "tournament/report/export.h"
#include "tournament/report/tables.h"

namespace ludex::report {

void write_text(const Report& report, std::ostream& out);
void write_text(const ReportTable& table, std::ostream& out);
// A `table` environment for each table. It needs the packages booktabs and graphicx.
void write_latex(const Report& report, std::ostream& out);
// One page, which needs no other file and no script.
void write_html(const Report& report, std::ostream& out);

// `table` is one of csv_tables().
void write_csv(const Report& report, const tournament::Store& store, const std::string& table,
               std::ostream& out);

}  // namespace ludex::report
