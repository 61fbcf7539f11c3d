#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <utility>
#include <variant>
#include <vector>

#include "base/statistics/estimate.h"

// A report as tables, which every format shows.
namespace ludex::report {

// Empty, text, or a figure.
using Cell = std::variant<std::monostate, std::string, double, statistics::Estimate>;

template <class Value>
Cell cell_of(const Value& value) {
  if constexpr (std::is_arithmetic_v<Value>) {
    return static_cast<double>(value);
  } else {
    return value;
  }
}
template <class Value>
Cell cell_of(const std::optional<Value>& value) {
  return value ? cell_of(*value) : Cell();
}
// Empty if the text is.
inline Cell text_cell(std::string_view text) { return text.empty() ? Cell() : Cell(std::string(text)); }

struct Column {
  enum class Kind : std::uint8_t { text, count, number, estimate };
  // Whether a reader sees it. CSV and JSON have every column.
  enum class Shown : std::uint8_t { always, if_any, never };

  static Column text(std::string key, std::string heading) { return {std::move(key), std::move(heading)}; }
  static Column count(std::string key, std::string heading) {
    return {std::move(key), std::move(heading), Kind::count};
  }
  static Column number(std::string key, std::string heading, int decimals = 0, double scale = 1) {
    return {std::move(key), std::move(heading), Kind::number, decimals, scale};
  }
  static Column estimate(std::string key, std::string heading, int decimals = 0, double scale = 1) {
    return {std::move(key), std::move(heading), Kind::estimate, decimals, scale};
  }
  // An estimate from 0 to 1, which a reader sees as a percentage.
  static Column share(std::string key, std::string heading) {
    return estimate(std::move(key), std::move(heading), 1, 100);
  }
  // Text that may take several lines.
  static Column prose(std::string key, std::string heading);
  // A number that a reader never sees as 0.
  static Column p_value(std::string key, std::string heading);

  // A reader does not see it if every cell is empty or 0.
  [[nodiscard]] Column if_any() const;
  [[nodiscard]] Column shown_if(bool condition) const;

  std::string key;  // in CSV and JSON
  std::string heading;
  Kind kind = Kind::text;
  int decimals = 0;
  // For a reader, a figure is multiplied by this, as a share is by 100.
  double scale = 1;
  Shown shown = Shown::always;
  bool wraps = false;
  bool is_p_value = false;
};

struct ReportTable {
  std::string title;
  std::vector<Column> columns;
  std::vector<std::vector<Cell>> rows = {};
  // Its estimates are scores of one agent against another.
  bool is_cross_table = false;
  // It has few rows and many columns, and no estimates, so a reader sees each column as a row.
  bool is_transposed = false;

  [[nodiscard]] bool has_headings() const;
  // Without the columns that a reader does not see.
  [[nodiscard]] ReportTable for_reading() const;
};

// An infinite one is "inf" or "-inf".
std::string figure_text(double figure, const Column& column);

// With a space for each control character, and U+FFFD for each byte that is not UTF-8.
std::string printable(std::string_view text);
// For text and for quoted attributes.
std::string html_escaped(std::string_view text);

}  // namespace ludex::report
