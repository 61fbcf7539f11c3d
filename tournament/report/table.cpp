#include "tournament/report/table.h"

#include <fmt/format.h>

#include <algorithm>
#include <boost/locale/utf.hpp>

namespace ludex::report {

namespace {

ReportTable transposed(const ReportTable& table) {
  ReportTable turned{table.title, std::vector(table.rows.size() + 1, Column::text("", ""))};
  for (std::size_t column = 0; column < table.columns.size(); ++column) {
    std::vector<Cell>& line = turned.rows.emplace_back(1, table.columns[column].heading);
    for (const std::vector<Cell>& row : table.rows) {
      const double* const number = std::get_if<double>(&row[column]);
      line.push_back(number != nullptr ? Cell(figure_text(*number, table.columns[column])) : row[column]);
    }
  }
  return turned;
}

}  // namespace

Column Column::prose(std::string key, std::string heading) {
  return {.key = std::move(key), .heading = std::move(heading), .wraps = true};
}

Column Column::p_value(std::string key, std::string heading) {
  return {.key = std::move(key),
          .heading = std::move(heading),
          .kind = Kind::number,
          .decimals = 3,
          .is_p_value = true};
}

Column Column::if_any() const {
  Column column = *this;
  column.shown = Shown::if_any;
  return column;
}

Column Column::shown_if(bool condition) const {
  Column column = *this;
  if (!condition) column.shown = Shown::never;
  return column;
}

bool ReportTable::has_headings() const {
  return std::ranges::any_of(columns, [](const Column& column) { return !column.heading.empty(); });
}

ReportTable ReportTable::for_reading() const {
  ReportTable shown{title, {}, std::vector<std::vector<Cell>>(rows.size()), is_cross_table};
  for (std::size_t column = 0; column < columns.size(); ++column) {
    const auto says_nothing = [&](const std::vector<Cell>& row) {
      const double* const number = std::get_if<double>(&row[column]);
      return std::holds_alternative<std::monostate>(row[column]) || (number != nullptr && *number == 0);
    };
    if (columns[column].shown == Column::Shown::never) continue;
    if (columns[column].shown == Column::Shown::if_any && std::ranges::all_of(rows, says_nothing)) continue;
    shown.columns.push_back(columns[column]);
    for (std::size_t row = 0; row < rows.size(); ++row) shown.rows[row].push_back(rows[row][column]);
  }
  return is_transposed ? transposed(shown) : shown;
}

std::string figure_text(double figure, const Column& column) {
  if (column.is_p_value && figure < 0.001) return "<0.001";
  const std::string text = fmt::format("{:.{}f}", figure * column.scale, column.decimals);
  const bool is_negative_zero = text.starts_with('-') && text.find_first_not_of("-0.") == std::string::npos;
  return is_negative_zero ? text.substr(1) : text;
}

std::string printable(std::string_view text) {
  namespace utf = boost::locale::utf;
  std::string shown;
  for (const char* next = text.begin(); next != text.end();) {
    const char* const start = next;
    const utf::code_point letter = utf::utf_traits<char>::decode(next, text.end());
    if (letter == utf::illegal || letter == utf::incomplete) {
      shown += "\uFFFD";
      next = start + 1;
    } else if (letter < ' ' || (letter >= 0x7F && letter < 0xA0)) {
      shown += ' ';
    } else {
      shown.append(start, next);
    }
  }
  return shown;
}

std::string html_escaped(std::string_view text) {
  std::string safe;
  for (const char letter : printable(text)) {
    switch (letter) {
      case '&': safe += "&amp;"; break;
      case '<': safe += "&lt;"; break;
      case '>': safe += "&gt;"; break;
      case '"': safe += "&quot;"; break;
      case '\'': safe += "&#39;"; break;
      default: safe += letter;
    }
  }
  return safe;
}

}  // namespace ludex::report
