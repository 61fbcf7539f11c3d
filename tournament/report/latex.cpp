#include <fmt/format.h>
#include <fmt/ranges.h>

#include <cmath>

#include "tournament/report/formats.h"

namespace ludex::report {
namespace {

constexpr std::size_t most_latex_columns = 8;

std::string escaped(std::string_view text) {
  std::string safe;
  for (const char letter : printable(text)) {
    switch (letter) {
      case '\\': safe += "\\textbackslash{}"; break;
      case '~': safe += "\\textasciitilde{}"; break;
      case '^': safe += "\\textasciicircum{}"; break;
      case '<': safe += "\\textless{}"; break;
      case '>': safe += "\\textgreater{}"; break;
      case '|': safe += "\\textbar{}"; break;
      case '"': safe += "\\texttt{\\char34}"; break;
      // Bare, these could become an argument of the \\ before them, or part of a ligature.
      case '[':
      case ']':
      case '*':
      case '-':
      case '`': safe += {'{', letter, '}'}; break;
      default:
        if (std::string_view("#$%&_{}").find(letter) != std::string_view::npos) safe += '\\';
        safe += letter;
    }
  }
  return safe;
}

std::string figure(double value, const Column& column) {
  if (std::isinf(value)) return value < 0 ? "-\\infty" : "\\infty";
  return figure_text(value, column);
}

std::string cell_text(const Cell& cell, const Column& column) {
  if (const auto* text = std::get_if<std::string>(&cell)) return escaped(*text);
  if (const auto* number = std::get_if<double>(&cell)) return fmt::format("${}$", figure(*number, column));
  const auto* estimate = std::get_if<Estimate>(&cell);
  if (estimate == nullptr) return "--";
  return fmt::format("${}$ {{\\scriptsize $[{}, {}]$}}", figure(estimate->value, column),
                     figure(estimate->low, column), figure(estimate->high, column));
}

void write_table(const ReportTable& whole, const std::string& subject, std::ostream& out) {
  if (whole.rows.empty()) return;
  const ReportTable table = whole.for_reading();
  std::string alignment;
  std::vector<std::string> cells;
  for (const Column& column : table.columns) {
    alignment += column.kind == Column::Kind::text ? 'l' : 'r';
    cells.push_back(escaped(column.heading));
  }
  out << fmt::format(
      "\n\\begin{{table}}[htbp]\n\\centering\\small\n\\caption{{{}{}}}\n"
      "\\resizebox{{\\ifdim\\width>\\linewidth\\linewidth\\else\\width\\fi}}{{!}}{{%\n"
      "\\begin{{tabular}}{{{}}}\n\\toprule\n{} \\\\\n\\midrule\n",
      escaped(table.title), subject.empty() ? "" : ": " + escaped(subject), alignment,
      fmt::join(cells, " & "));
  for (const std::vector<Cell>& row : table.rows) {
    for (std::size_t column = 0; column < row.size(); ++column)
      cells[column] = cell_text(row[column], table.columns[column]);
    out << fmt::format("{} \\\\\n", fmt::join(cells, " & "));
  }
  out << "\\bottomrule\n\\end{tabular}}\n\\end{table}\n";
}

}  // namespace

void write_latex(const Report& report, std::ostream& out) {
  out << "% " << escaped(report.plan.title) << ": " << summary_line(report) << '\n';
  for (const std::string& note : report.notes) out << "% " << escaped(note) << '\n';
  out << "% \\input this file after \\usepackage{booktabs,graphicx}.\n";
  for (const Section& section : sections_of(report)) {
    const std::string conditions = section.conditions.empty() ? "" : ", " + section.conditions;
    write_table(standings_table(report, *section.results), section.title + conditions, out);
    write_table(cross_table(report, *section.results, most_latex_columns), section.title, out);
    write_table(cost_table(report, *section.results), section.title, out);
  }
  for (const ReportTable& table : closing_tables(report)) write_table(table, "", out);
}

}  // namespace ludex::report
