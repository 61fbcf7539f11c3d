#pragma once

#include <map>
#include <ostream>

#include "tournament/report/document.h"
#include "tournament/report/export.h"
#include "tournament/report/tables.h"

namespace ludex::report {

// It has no figures.
void write_text(const Report& report, std::ostream& out);
void write_text(const Document& document, std::ostream& out);
void write_text(const ReportTable& table, std::ostream& out);

// A float for each table and figure. It needs the packages booktabs and graphicx, and has the figures only
// if tikz is loaded too.
void write_latex(const Report& report, std::ostream& out);
// By their names: a file for each of those floats, an SVG file for each figure, and a document that has all.
std::map<std::string, std::string> paper_files(const Report& report);
// The first line of each has this in a comment.
inline constexpr std::string_view paper_file_mark = "Written by ludex report";

// One page, which needs no other file and no script.
void write_html(const Report& report, std::ostream& out);
void write_html(const Document& document, std::ostream& out);

void write_csv(const ReportTable& table, std::ostream& out);
// `table` is one of csv_tables().
void write_csv(const Report& report, const tournament::Store& store, const std::string& table,
               std::ostream& out);

}  // namespace ludex::report
