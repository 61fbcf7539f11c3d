#include <fmt/format.h>

#include <cmath>

#include "tournament/report/formats.h"
#include "tournament/report/formats/markup.h"

namespace ludex::report {
namespace {

constexpr std::size_t most_html_columns = 40;

constexpr std::string_view style = R"(
body { font: 15px/1.45 system-ui, sans-serif; color: #1c2128; background: #fff; max-width: 76rem; margin: 2rem auto;
  padding: 0 1.25rem; print-color-adjust: exact }
h1, h2 { margin-bottom: .2rem; overflow-wrap: anywhere }
h2 { margin-top: 2.5rem; padding-top: 1rem; border-top: 1px solid #d0d7de }
p { margin: .3rem 0 }
nav { margin-top: 1rem }
nav a { margin-right: 1rem; color: #0b5cad }
.quiet, small { color: #57606a }
small { display: inline-block; text-align: left }
.note { background: #fff8e1; border-left: 3px solid #e69f00; padding: .3rem .7rem }
.findings { background: #f0f6fb; border-left: 3px solid #0072b2; margin: 1rem 0; padding: .6rem 1rem .6rem 2rem;
  max-width: 56rem }
.findings li { margin: .3rem 0 }
.figures { display: flex; flex-wrap: wrap; column-gap: 3rem }
.remark { color: #57606a; font-size: 13px; width: 0; min-width: max(100%, min(22rem, 80vw)); margin-top: .5rem }
figure { margin: 1.2rem 0 0; max-width: 100%; overflow-x: auto; break-inside: avoid }
figcaption { font-weight: 600; margin-bottom: .4rem }
table { border-collapse: collapse; font-variant-numeric: tabular-nums }
th, td { padding: .3rem .7rem; text-align: right; white-space: nowrap }
th { font-weight: 600 }
thead th { border-bottom: 1px solid #1c2128; vertical-align: bottom }
tbody tr { border-bottom: 1px solid #eaeef2 }
.text { text-align: left; white-space: pre-wrap }
.prose { max-width: 38rem; overflow-wrap: anywhere }
td { vertical-align: top }
.heat td { vertical-align: middle }
.heat td:not(.text) { text-align: center; border: 2px solid #fff; line-height: 1.2; padding: .3rem;
  background: #f6f8fa }
.heat thead th { text-align: center; white-space: normal; border: 0; max-width: 9rem }
.heat tbody tr { border: 0 }
.heat .text { white-space: pre }
.heat small { display: block; color: inherit; text-align: center }
svg { max-width: 100%; height: auto }
)";

std::string figure_html(double figure, const Column& column) {
  const std::string size =
      std::isinf(figure) ? "&infin;" : html_escaped(figure_text(std::abs(figure), column));
  return figure_text(figure, column).starts_with('-') ? "&minus;" + size : size;
}

// White at a half, and through to blue for a win and orange for a loss.
std::string heat_of(double score) {
  const double strength = 0.6 * std::abs(2 * score - 1);
  return fmt::format(R"html( style="background: rgba({}, {:.2f})")html",
                     score > 0.5 ? "0, 114, 178" : "213, 94, 0", strength);
}

std::string interval_html(const Estimate& estimate, const Column& column) {
  return fmt::format("[{}, {}]", figure_html(estimate.low, column), figure_html(estimate.high, column));
}

// In digits, so that the figures before a column's intervals line up.
std::size_t widest_interval(const ReportTable& table, std::size_t column) {
  std::size_t widest = 0;
  for (const std::vector<Cell>& row : table.rows) {
    if (const auto* estimate = std::get_if<Estimate>(&row[column]))
      widest = std::max(widest, figure_text(estimate->low, table.columns[column]).size() +
                                    figure_text(estimate->high, table.columns[column]).size() + 2);
  }
  return widest;
}

std::string cell_html(const Cell& cell, const Column& column, bool heat, std::size_t interval_width) {
  if (const auto* text = std::get_if<std::string>(&cell))
    return fmt::format(R"(<td class="text{}">{}</td>)", column.wraps ? " prose" : "", html_escaped(*text));
  if (const auto* number = std::get_if<double>(&cell))
    return fmt::format("<td>{}</td>", figure_html(*number, column));
  const auto* estimate = std::get_if<Estimate>(&cell);
  if (estimate == nullptr) return "<td></td>";
  return fmt::format(R"(<td{}>{} <small style="min-width: {}ch">{}</small></td>)",
                     heat ? heat_of(estimate->value) : "", figure_html(estimate->value, column),
                     interval_width, interval_html(*estimate, column));
}

std::string table_html(const ReportTable& table) {
  std::string html = table.is_cross_table ? R"(<table class="heat">)" : "<table>";
  std::string headings;
  for (const Column& column : table.columns)
    headings += fmt::format("<th{}>{}</th>", column.kind == Column::Kind::text ? R"( class="text")" : "",
                            html_escaped(column.heading));
  if (table.has_headings()) html += fmt::format("<thead><tr>{}</tr></thead>", headings);
  html += "<tbody>\n";
  std::vector<std::size_t> widths;
  for (std::size_t column = 0; column < table.columns.size(); ++column)
    widths.push_back(widest_interval(table, column));
  for (const std::vector<Cell>& row : table.rows) {
    html += "<tr>";
    for (std::size_t column = 0; column < row.size(); ++column)
      html += cell_html(row[column], table.columns[column], table.is_cross_table, widths[column]);
    html += "</tr>\n";
  }
  return html + "</tbody></table>";
}

void write_chapter(const Chapter& chapter, std::size_t number, std::ostream& out) {
  out << fmt::format(R"(<h2 id="part{}">{}</h2><p class="quiet">{}</p><div class="figures">)", number,
                     html_escaped(chapter.title), html_escaped(chapter.conditions))
      << '\n';
  for (const Exhibit& exhibit : chapter.exhibits) {
    const auto* const table = std::get_if<ReportTable>(&exhibit.content);
    const auto* const drawing = std::get_if<Drawing>(&exhibit.content);
    out << "<figure><figcaption>" << html_escaped(table != nullptr ? table->title : drawing->title)
        << "</figcaption>\n"
        << (table != nullptr ? table_html(*table) : svg_of(*drawing, false));
    if (!exhibit.remark.empty()) out << R"(<p class="remark">)" << html_escaped(exhibit.remark) << "</p>";
    out << "</figure>\n";
  }
  out << "</div>\n";
}

}  // namespace

void write_html(const Report& report, std::ostream& out) {
  Document document = document_of(report, most_html_columns);
  document.summary +=
      " A score counts a draw as half a win. An arrow marks a rating that the results do not bound.";
  write_html(document, out);
}

void write_html(const Document& document, std::ostream& out) {
  out << fmt::format(R"(<!DOCTYPE html>
<html lang="en">
<head>
<meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1">
<meta http-equiv="Content-Security-Policy" content="default-src 'none'; style-src 'unsafe-inline'">
<title>{0}</title>
<style>{1}</style>
</head>
<body>
<h1>{0}</h1>
<p class="quiet">{2}</p>
)",
                     html_escaped(document.title), style, html_escaped(document.summary));
  for (const std::string& note : document.notes)
    out << "<p class=\"note\">" << html_escaped(note) << "</p>\n";
  std::string findings;
  for (const std::string& finding : document.findings) findings += "<li>" + html_escaped(finding) + "</li>\n";
  if (!findings.empty()) out << "<ul class=\"findings\">\n" << findings << "</ul>\n";
  out << "<nav>";
  for (std::size_t index = 0; index < document.chapters.size(); ++index)
    out << fmt::format(R"(<a href="#part{}">{}</a> )", index, html_escaped(document.chapters[index].title));
  out << "</nav>\n";
  for (std::size_t index = 0; index < document.chapters.size(); ++index)
    write_chapter(document.chapters[index], index, out);
  out << "</body>\n</html>\n";
}

}  // namespace ludex::report
