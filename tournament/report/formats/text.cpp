#include <fmt/format.h>

#include <algorithm>

#include "tournament/report/formats.h"

namespace ludex::report {
namespace {

constexpr std::size_t most_text_columns = 6;

// In terminal cells.
std::size_t width_of(const std::string& text) {
  const std::size_t ample = 2 * text.size();
  return ample + text.size() - fmt::formatted_size("{:<{}}", text, ample);
}

// The heading and then each row.
std::vector<std::string> column_text(const ReportTable& table, std::size_t index) {
  const Column& column = table.columns[index];
  std::vector<std::string> figures;
  std::vector<std::string> ranges;
  for (const std::vector<Cell>& row : table.rows) {
    std::string& figure = figures.emplace_back();
    std::string& range = ranges.emplace_back();
    if (const auto* text = std::get_if<std::string>(&row[index])) {
      figure = printable(*text);
    } else if (const auto* number = std::get_if<double>(&row[index])) {
      figure = figure_text(*number, column);
    } else if (const auto* estimate = std::get_if<Estimate>(&row[index])) {
      figure = figure_text(estimate->value, column);
      range =
          fmt::format(" [{}, {}]", figure_text(estimate->low, column), figure_text(estimate->high, column));
    } else if (!column.heading.empty()) {
      figure += '-';
    }
  }
  const std::size_t range_width = std::ranges::max(ranges, {}, &std::string::size).size();
  std::vector<std::string> lines{printable(column.heading)};
  for (std::size_t row = 0; row < figures.size(); ++row)
    lines.push_back(fmt::format("{}{:<{}}", figures[row], ranges[row], range_width));
  const std::size_t width = width_of(std::ranges::max(lines, {}, width_of));
  for (std::string& line : lines)
    line.insert(column.kind == Column::Kind::text ? line.size() : 0, width - width_of(line), ' ');
  return lines;
}

}  // namespace

void write_text(const ReportTable& table, std::ostream& out) {
  if (table.rows.empty()) return;
  const ReportTable shown = table.for_reading();
  std::vector<std::string> lines(shown.rows.size() + 1);
  for (std::size_t column = 0; column < shown.columns.size(); ++column) {
    const std::vector<std::string> cells = column_text(shown, column);
    for (std::size_t line = 0; line < lines.size(); ++line) lines[line] += "  " + cells[line];
  }
  if (!shown.has_headings()) lines.erase(lines.begin());
  out << '\n' << printable(shown.title) << '\n';
  for (const std::string& line : lines) out << line.substr(0, line.find_last_not_of(' ') + 1) << '\n';
}

void write_text(const Document& document, std::ostream& out) {
  out << printable(document.title) << ": " << printable(document.summary) << '\n';
  for (const Chapter& chapter : document.chapters) {
    out << "\n== " << printable(chapter.title) << (chapter.conditions.empty() ? "" : ": ")
        << printable(chapter.conditions) << '\n';
    for (const Exhibit& exhibit : chapter.exhibits) {
      if (const auto* table = std::get_if<ReportTable>(&exhibit.content)) write_text(*table, out);
    }
  }
  if (!document.findings.empty()) out << "\n== Findings\n\n";
  for (const std::string& finding : document.findings) out << "- " << printable(finding) << '\n';
  if (!document.notes.empty()) out << '\n';
  for (const std::string& note : document.notes) out << printable(note) << '\n';
}

void write_text(const Report& report, std::ostream& out) {
  write_text(document_of(report, most_text_columns), out);
}

}  // namespace ludex::report
