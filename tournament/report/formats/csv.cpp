#include <fmt/format.h>
#include <fmt/ranges.h>

#include <cmath>
#include <utility>

#include "tournament/report/formats.h"

namespace ludex::report {
namespace {

// A spreadsheet would run text that starts like a formula, unless an apostrophe comes first.
std::string field_of(std::string_view text) {
  const std::string shown = printable(text);
  const std::size_t start = shown.find_first_not_of(' ');
  const bool like_formula =
      start != std::string::npos && std::string_view("=+-@").find(shown[start]) != std::string::npos;
  std::string field = like_formula ? "\"'" : "\"";
  for (const char letter : shown) field.append(letter == '"' ? 2 : 1, letter);
  return field + '"';
}

void write_heading(const std::vector<Column>& columns, std::ostream& out) {
  std::vector<std::string> fields;
  for (const Column& column : columns) {
    fields.push_back(column.kind == Column::Kind::estimate ? fmt::format("{0},{0}_low,{0}_high", column.key)
                                                           : column.key);
  }
  out << fmt::format("{}\n", fmt::join(fields, ","));
}

void write_rows(const ReportTable& table, std::ostream& out) {
  for (const std::vector<Cell>& row : table.rows) {
    std::vector<std::string> fields;
    for (std::size_t column = 0; column < row.size(); ++column) {
      if (const auto* text = std::get_if<std::string>(&row[column])) {
        fields.push_back(field_of(*text));
      } else if (const auto* number = std::get_if<double>(&row[column])) {
        fields.push_back(fmt::format("{:.12g}", *number));
      } else if (const auto* estimate = std::get_if<Estimate>(&row[column])) {
        // A spreadsheet would take -inf for a formula, so a missing bound is left empty.
        for (const double figure : {estimate->value, estimate->low, estimate->high})
          fields.push_back(std::isfinite(figure) ? fmt::format("{:.8g}", figure) : "");
      } else {
        fields.emplace_back(table.columns[column].kind == Column::Kind::estimate ? ",," : "");
      }
    }
    out << fmt::format("{}\n", fmt::join(fields, ","));
  }
}

}  // namespace

void write_csv(const ReportTable& table, std::ostream& out) {
  write_heading(table.columns, out);
  write_rows(table, out);
}

void write_csv(const Report& report, const tournament::Store& store, const std::string& table,
               std::ostream& out) {
  bool is_first = true;
  export_table(report, store, table, [&](const ReportTable& part) {
    if (std::exchange(is_first, false)) write_heading(part.columns, out);
    write_rows(part, out);
    return out.good();
  });
}

}  // namespace ludex::report
