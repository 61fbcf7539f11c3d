#include <fmt/format.h>

#include <cmath>

#include "tournament/report/formats.h"
#include "tournament/report/plots.h"

namespace ludex::report {
namespace {

constexpr std::size_t most_html_columns = 40;

constexpr std::string_view style = R"(
body { font: 15px/1.45 system-ui, sans-serif; color: #1c2128; background: #fff; max-width: 76rem; margin: 2rem auto;
  padding: 0 1.25rem; print-color-adjust: exact }
h1, h2 { margin-bottom: .2rem; overflow-wrap: anywhere }
h2 { margin-top: 2.5rem; padding-top: 1rem; border-top: 1px solid #d0d7de }
p { margin: .3rem 0 }
nav a { margin-right: 1rem; color: #0b5cad }
.quiet, small { color: #57606a }
.note { background: #fff8e1; border-left: 3px solid #e69f00; padding: .3rem .7rem }
.figures { display: flex; flex-wrap: wrap; column-gap: 3rem }
figure { margin: 1.2rem 0 0; max-width: 100%; overflow-x: auto; break-inside: avoid }
figcaption { font-weight: 600; margin-bottom: .4rem }
table { border-collapse: collapse; font-variant-numeric: tabular-nums }
th, td { padding: .3rem .7rem; text-align: right; white-space: nowrap }
th { font-weight: 600 }
thead th { border-bottom: 1px solid #1c2128; vertical-align: bottom }
tbody tr { border-bottom: 1px solid #eaeef2 }
.text { text-align: left; white-space: pre-wrap }
.heat td:not(.text) { text-align: center; border: 2px solid #fff; line-height: 1.2; padding: .3rem;
  background: #f6f8fa }
.heat thead th { text-align: center; white-space: normal; border: 0; max-width: 9rem }
.heat tbody tr { border: 0 }
.heat .text { white-space: pre }
.heat small { display: block; color: inherit }
svg { max-width: 100%; font-size: 13px }
svg text { fill: #1c2128 }
circle { fill: currentColor }
.grid { stroke: #eaeef2 }
.level { stroke: #8c959f }
.mark, .whisker { stroke: currentColor; stroke-width: 2; fill: none }
.whisker { stroke-width: 1.2 }
.dash1 .mark { stroke-dasharray: 6 3 }
.dash2 .mark { stroke-dasharray: 2 3 }
)";

std::string figure_html(double figure, const Column& column) {
  const std::string size = std::isinf(figure) ? "&infin;" : figure_text(std::abs(figure), column);
  return figure_text(figure, column).starts_with('-') ? "&minus;" + size : size;
}

// White at a half, and through to blue for a win and orange for a loss.
std::string heat_of(double score) {
  const double strength = 0.6 * std::abs(2 * score - 1);
  return fmt::format(R"html( style="background: rgba({}, {:.2f})")html",
                     score > 0.5 ? "0, 114, 178" : "213, 94, 0", strength);
}

std::string cell_html(const Cell& cell, const Column& column, bool heat) {
  if (const auto* text = std::get_if<std::string>(&cell))
    return fmt::format(R"(<td class="text">{}</td>)", html_escaped(*text));
  if (const auto* number = std::get_if<double>(&cell))
    return fmt::format("<td>{}</td>", figure_html(*number, column));
  const auto* estimate = std::get_if<Estimate>(&cell);
  if (estimate == nullptr) return "<td></td>";
  return fmt::format("<td{}>{} <small>[{}, {}]</small></td>", heat ? heat_of(estimate->value) : "",
                     figure_html(estimate->value, column), figure_html(estimate->low, column),
                     figure_html(estimate->high, column));
}

void write_figure(std::string_view caption, const std::string& html, std::ostream& out) {
  if (!html.empty())
    out << "<figure><figcaption>" << html_escaped(caption) << "</figcaption>\n" << html << "</figure>\n";
}

void write_table(const ReportTable& whole, std::ostream& out) {
  if (whole.rows.empty()) return;
  const ReportTable table = whole.for_reading();
  std::string html = table.is_cross_table ? R"(<table class="heat"><thead><tr>)" : "<table><thead><tr>";
  for (const Column& column : table.columns)
    html += fmt::format("<th{}>{}</th>", column.kind == Column::Kind::text ? R"( class="text")" : "",
                        html_escaped(column.heading));
  html += "</tr></thead><tbody>\n";
  for (const std::vector<Cell>& row : table.rows) {
    html += "<tr>";
    for (std::size_t column = 0; column < row.size(); ++column)
      html += cell_html(row[column], table.columns[column], table.is_cross_table);
    html += "</tr>\n";
  }
  write_figure(table.title, html + "</tbody></table>", out);
}

void write_section(const Report& report, const Section& section, std::size_t number, std::ostream& out) {
  const Results& results = *section.results;
  out << fmt::format(R"(<h2 id="part{}">{}</h2><p class="quiet">{}</p>)", number, html_escaped(section.title),
                     html_escaped(section.conditions))
      << '\n';
  write_table(standings_table(report, section), out);
  out << "<div class=\"figures\">\n";
  write_figure("Ratings", rating_plot(report.plan, results), out);
  write_table(cross_table(report, section, most_html_columns), out);
  for (const Curve& curve : curves_of(report.plan, results))
    write_figure(curve.family + " by " + curve.key, curve_plot(curve), out);
  out << "</div>\n";
  write_table(cost_table(report, section), out);
}

}  // namespace

void write_html(const Report& report, std::ostream& out) {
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
<p class="quiet">{2} A score counts a draw as half a win. An arrow marks a rating that the results do not bound.</p>
)",
                     html_escaped(report.plan.title), style, html_escaped(summary_line(report)));
  for (const std::string& note : report.notes) out << "<p class=\"note\">" << html_escaped(note) << "</p>\n";
  const std::vector<Section> sections = sections_of(report);
  out << "<nav>";
  for (std::size_t index = 0; index < sections.size(); ++index)
    out << fmt::format(R"(<a href="#part{}">{}</a> )", index, html_escaped(sections[index].title));
  out << "<a href=\"#more\">Games and matches</a></nav>\n";
  for (std::size_t index = 0; index < sections.size(); ++index)
    write_section(report, sections[index], index, out);
  out << "<h2 id=\"more\">Games and matches</h2>\n";
  for (const ReportTable& table : closing_tables(report)) write_table(table, out);
  out << "</body>\n</html>\n";
}

}  // namespace ludex::report
