#pragma once

#include <ostream>

#include "tournament/report/tables.h"

namespace ludex::report {

void write_text(const Report& report, std::ostream& out);
void write_text(const ReportTable& table, std::ostream& out);
// A `table` environment for each table. It needs the packages booktabs and graphicx.
void write_latex(const Report& report, std::ostream& out);
// One page, which needs no other file and no script.
void write_html(const Report& report, std::ostream& out);

// The first is the default.
std::vector<std::string> csv_tables();
void write_csv(const Report& report, const tournament::Store& store, const std::string& table,
               std::ostream& out);

}  // namespace ludex::report
