#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <cmath>
#include <span>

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

using Rows = std::span<const std::vector<Cell>>;

void write_float(const std::vector<Column>& columns, Rows rows, const std::string& caption,
                 std::ostream& out) {
  std::string alignment;
  std::vector<std::string> cells;
  for (const Column& column : columns) {
    alignment += column.kind == Column::Kind::text ? 'l' : 'r';
    cells.push_back(escaped(column.heading));
  }
  out << fmt::format(
      "\n\\begin{{table}}[htbp]\n\\centering\\small\n\\caption{{{}}}\n"
      "\\resizebox{{\\ifdim\\width>\\linewidth\\linewidth\\else\\width\\fi}}{{!}}{{%\n"
      "\\begin{{tabular}}{{{}}}\n\\toprule\n{} \\\\\n\\midrule\n",
      escaped(caption), alignment, fmt::join(cells, " & "));
  for (const std::vector<Cell>& row : rows) {
    for (std::size_t column = 0; column < row.size(); ++column)
      cells[column] = cell_text(row[column], columns[column]);
    out << fmt::format("{} \\\\\n", fmt::join(cells, " & "));
  }
  out << "\\bottomrule\n\\end{tabular}}\n\\end{table}\n";
}

// A float cannot be longer than a page, and LaTeX can keep only so many waiting for their place.
class FloatWriter {
 public:
  explicit FloatWriter(std::ostream& out) : out_(out) {}

  void write(const ReportTable& whole, const std::string& subject = "") {
    const ReportTable table = whole.for_reading();
    const std::string caption = table.title + (subject.empty() ? "" : ": " + subject);
    for (std::size_t first = 0; first < table.rows.size(); first += most_rows) {
      if (floats_ > 0 && floats_ % most_waiting == 0) out_ << "\n\\clearpage\n";
      ++floats_;
      write_float(table.columns,
                  Rows(table.rows).subspan(first, std::min(most_rows, table.rows.size() - first)),
                  first == 0 ? caption : caption + " (continued)", out_);
    }
  }

 private:
  static constexpr std::size_t most_rows = 36;
  static constexpr std::size_t most_waiting = 15;

  std::ostream& out_;
  std::size_t floats_ = 0;
};

}  // namespace

void write_latex(const Report& report, std::ostream& out) {
  out << "% " << escaped(report.plan.title) << ": " << summary_line(report) << '\n';
  for (const std::string& note : report.notes) out << "% " << escaped(note) << '\n';
  out << "% \\input this file after \\usepackage{booktabs,graphicx}.\n";
  // Comments are not printed, and a reader must be told of pooled builds.
  const std::string pooled = report.builds.size() > 1 ? ", pooling the builds " + builds_text(report) : "";
  FloatWriter floats(out);
  for (const Section& section : sections_of(report)) {
    const std::string conditions = section.conditions.empty() ? "" : ", " + section.conditions;
    floats.write(standings_table(report, section), fmt::format("{}{}{}", section.title, conditions, pooled));
    floats.write(cross_table(report, section, most_latex_columns), section.title);
    floats.write(cost_table(report, section), section.title);
  }
  for (const ReportTable& table : closing_tables(report)) floats.write(table);
}

}  // namespace ludex::report
