#include "tournament/report/table.h"

#include <fmt/format.h>

#include <algorithm>
#include <boost/locale/utf.hpp>

namespace ludex::report {

Column Column::if_any() const { return {key, heading, kind, decimals, scale, Shown::if_any}; }

Column Column::shown_if(bool condition) const {
  return {key, heading, kind, decimals, scale, condition ? shown : Shown::never};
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
  return shown;
}

std::string figure_text(double figure, const Column& column) {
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

}  // namespace ludex::report
