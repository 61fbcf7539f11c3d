#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <cmath>
#include <set>
#include <sstream>

#include "base/spelling.h"
#include "tournament/report/formats.h"
#include "tournament/report/formats/markup.h"

namespace ludex::report {
namespace {

constexpr std::size_t most_latex_columns = 8;

std::string figure(double value, const Column& column) {
  if (std::isinf(value)) return value < 0 ? "-\\infty" : "\\infty";
  return figure_text(value, column);
}

// In ems. Several such columns share the line.
std::size_t prose_width(const std::vector<Column>& columns) {
  return std::ranges::count(columns, true, &Column::wraps) > 1 ? 12 : 22;
}

std::string cell_text(const Cell& cell, const Column& column, std::size_t width) {
  if (const auto* text = std::get_if<std::string>(&cell))
    return column.wraps
               ? fmt::format(R"(\parbox[t]{{{}em}}{{\raggedright {}\strut}})", width, latex_escaped(*text))
               : latex_escaped(*text);
  if (const auto* number = std::get_if<double>(&cell)) return fmt::format("${}$", figure(*number, column));
  const auto* estimate = std::get_if<Estimate>(&cell);
  if (estimate == nullptr) return "--";
  return fmt::format("${}$ {{\\scriptsize $[{}, {}]$}}", figure(estimate->value, column),
                     figure(estimate->low, column), figure(estimate->high, column));
}

std::size_t lines_in(const std::vector<Cell>& row, const std::vector<Column>& columns) {
  const std::size_t letters_on_a_line = prose_width(columns) * 20 / 11;
  std::size_t lines = 1;
  for (std::size_t column = 0; column < row.size(); ++column) {
    const auto* text = std::get_if<std::string>(&row[column]);
    if (text != nullptr && columns[column].wraps)
      lines = std::max(lines, 1 + text->size() / letters_on_a_line);
  }
  return lines;
}

// As many as it takes, since a float cannot be longer than a page.
std::vector<std::string> tabulars_of(const ReportTable& table) {
  constexpr std::size_t most_lines = 36;
  std::string alignment;
  std::vector<std::string> cells;
  for (const Column& column : table.columns) {
    alignment += column.kind == Column::Kind::text ? 'l' : 'r';
    cells.push_back(latex_escaped(column.heading));
  }
  const std::string top =
      fmt::format("\\begin{{tabular}}{{{}}}\n\\toprule\n{}", alignment,
                  table.has_headings() ? fmt::format("{} \\\\\n\\midrule\n", fmt::join(cells, " & ")) : "");
  std::vector<std::string> tabulars;
  std::size_t room = 0;
  for (const std::vector<Cell>& row : table.rows) {
    const std::size_t lines = std::min(lines_in(row, table.columns), most_lines);
    if (lines > room) {
      tabulars.push_back(top);
      room = most_lines;
    }
    room -= lines;
    for (std::size_t column = 0; column < row.size(); ++column)
      cells[column] = cell_text(row[column], table.columns[column], prose_width(table.columns));
    tabulars.back() += fmt::format("{} \\\\\n", fmt::join(cells, " & "));
  }
  for (std::string& tabular : tabulars) tabular += "\\bottomrule\n\\end{tabular}";
  return tabulars;
}

// Side by side, many scores with their intervals would shrink too far to read. Each block repeats the names.
std::vector<ReportTable> blocks_of(const ReportTable& table) {
  constexpr std::size_t most_scores = 4;
  const auto scores =
      static_cast<std::size_t>(std::ranges::count(table.columns, Column::Kind::estimate, &Column::kind));
  if (!table.is_cross_table || scores <= most_scores) return {table};
  const std::size_t count = (scores + most_scores - 1) / most_scores;
  std::vector<ReportTable> blocks;
  for (std::size_t block = 0; block < count; ++block) {
    ReportTable part = table;
    for (std::size_t score = 0; Column & column : part.columns) {
      if (column.kind == Column::Kind::estimate) column = column.shown_if(score++ * count / scores == block);
    }
    blocks.push_back(part.for_reading());
  }
  return blocks;
}

std::string within_the_line(const std::string& content) {
  return "\\resizebox{\\ifdim\\width>\\linewidth\\linewidth\\else\\width\\fi}{!}{%\n" + content + "}\n";
}

// One exhibit.
struct PaperPart {
  std::string name;
  std::vector<std::string> floats;
  const Drawing* drawing = nullptr;
};

// Fit for a file and for a label, and unlike those that are taken.
std::string plain_label(const std::string& text, std::set<std::string>& taken) {
  constexpr std::size_t longest = 80;
  std::string label;
  for (const char letter : lower_case(text).substr(0, longest)) {
    const bool is_plain = (letter >= 'a' && letter <= 'z') || (letter >= '0' && letter <= '9');
    if (is_plain || (!label.empty() && !label.ends_with('-'))) label += is_plain ? letter : '-';
  }
  if (label.ends_with('-')) label.pop_back();
  std::string free = label;
  for (int number = 2; !taken.insert(free).second; ++number) free = fmt::format("{}-{}", label, number);
  return free;
}

std::string caption_of(const std::string& title, const Chapter& chapter, const Exhibit& exhibit,
                       std::string_view key) {
  std::string caption = title;
  if (chapter.is_subject) caption += ": " + chapter.title;
  if (!chapter.conditions.empty() && &exhibit == &chapter.exhibits.front())
    caption += ", " + chapter.conditions;
  return latex_escaped(
      fmt::format("{}.{}{}{}", caption, key, exhibit.remark.empty() ? "" : " ", exhibit.remark));
}

// In one column of two it would shrink too far to read.
bool is_wide(const Exhibit& exhibit) {
  constexpr double most_pixels = 520;
  constexpr std::size_t most_letters = 75;
  if (const auto* drawing = std::get_if<Drawing>(&exhibit.content)) return drawing->width > most_pixels;
  std::ostringstream text;
  write_text(std::get<ReportTable>(exhibit.content), text);
  std::istringstream lines(text.str());
  for (std::string line; std::getline(lines, line);) {
    if (line.size() > most_letters) return true;
  }
  return false;
}

std::string float_of(std::string_view kind, bool spans_columns, const std::string& content) {
  return fmt::format("\\begin{{{0}{1}}}[htbp]\n\\centering\n{2}\\end{{{0}{1}}}\n", kind,
                     spans_columns ? "*" : "", content);
}

PaperPart part_of(const std::string& name, const Chapter& chapter, const Exhibit& exhibit,
                  bool spans_columns) {
  PaperPart part{name, {}, std::get_if<Drawing>(&exhibit.content)};
  if (const Drawing* const drawing = part.drawing) {
    const std::string caption =
        caption_of(drawing->title, chapter, exhibit, drawing->dots.empty() ? "" : " Bars are 95% intervals.");
    part.floats = {float_of("figure", spans_columns,
                            fmt::format("{}\\caption{{{}}}\n\\label{{fig:{}}}\n",
                                        within_the_line(tikz_of(*drawing)), caption, name))};
    return part;
  }
  const auto& table = std::get<ReportTable>(exhibit.content);
  const bool has_intervals = std::ranges::count(table.columns, Column::Kind::estimate, &Column::kind) > 0;
  std::vector<std::string> tabulars;
  for (const ReportTable& block : blocks_of(table))
    std::ranges::copy(tabulars_of(block), std::back_inserter(tabulars));
  for (const std::string& tabular : tabulars) {
    const bool is_first = part.floats.empty();
    const std::string caption = caption_of(table.title + (is_first ? "" : " (continued)"), chapter, exhibit,
                                           has_intervals ? " Brackets hold 95% intervals." : "");
    part.floats.push_back(float_of(
        "table", spans_columns,
        fmt::format("\\small\n\\caption{{{}}}\n{}\\smallskip\n{}", caption,
                    is_first ? fmt::format("\\label{{tab:{}}}\n", name) : "", within_the_line(tabular))));
  }
  return part;
}

std::vector<PaperPart> parts_of(const Document& document, bool may_span_columns) {
  const bool has_several = std::ranges::count(document.chapters, true, &Chapter::is_subject) > 1;
  std::set<std::string> taken = {"", "all"};
  std::vector<PaperPart> parts;
  for (const Chapter& chapter : document.chapters) {
    const std::string subject = chapter.is_subject && has_several ? " " + chapter.title : "";
    for (const Exhibit& exhibit : chapter.exhibits)
      parts.push_back(part_of(plain_label(exhibit.name + subject, taken), chapter, exhibit,
                              may_span_columns && is_wide(exhibit)));
  }
  return parts;
}

// LaTeX can keep only so many floats waiting for their place.
class FloatQueue {
 public:
  // What must come before that many more.
  std::string_view make_room(std::size_t floats) {
    constexpr std::size_t most_waiting = 15;
    waiting_ += floats;
    if (waiting_ <= most_waiting) return "";
    waiting_ = floats;
    return "\\clearpage\n";
  }

 private:
  std::size_t waiting_ = 0;
};

std::string comments_of(const Document& document) {
  std::string comments = fmt::format("% {}\n% {}: {}\n", paper_file_mark, printable(document.title),
                                     printable(document.summary));
  for (const std::string& note : document.notes) comments += fmt::format("% {}\n", printable(note));
  return comments;
}

}  // namespace

void write_latex(const Report& report, std::ostream& out) {
  const Document document = document_of(report, most_latex_columns);
  out << comments_of(document)
      << "% \\input this file after \\usepackage{booktabs,graphicx,tikz}. Without tikz it has no figures.\n";
  FloatQueue queue;
  for (const PaperPart& part : parts_of(document, false)) {
    for (const std::string& text : part.floats)
      out << '\n'
          << queue.make_room(1)
          << (part.drawing != nullptr ? "\\ifdefined\\tikzpicture\n" + text + "\\fi\n" : text);
  }
}

std::map<std::string, std::string> paper_files(const Report& report) {
  const Document document = document_of(report, most_latex_columns);
  std::map<std::string, std::string> files;
  std::string all = comments_of(document) +
                    "\\documentclass{article}\n\\usepackage{booktabs,graphicx,tikz}\n\\begin{document}\n";
  FloatQueue queue;
  for (const PaperPart& part : parts_of(document, true)) {
    std::string& file = files[part.name + ".tex"] = comments_of(document);
    FloatQueue of_the_file;
    for (const std::string& text : part.floats) file += fmt::format("{}{}", of_the_file.make_room(1), text);
    if (part.drawing != nullptr)
      files[part.name + ".svg"] =
          fmt::format("<!-- {} -->\n{}", paper_file_mark, svg_of(*part.drawing, true));
    all += fmt::format("{}\\input{{{}}}\n", queue.make_room(part.floats.size()), "./" + part.name + ".tex");
  }
  files["all.tex"] = all + "\\end{document}\n";
  return files;
}

}  // namespace ludex::report
