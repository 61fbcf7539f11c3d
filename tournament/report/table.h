#pragma once

#include <cstdint>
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
};

struct ReportTable {
  std::string title;
  std::vector<Column> columns;
  std::vector<std::vector<Cell>> rows = {};
  // Its estimates are scores of one agent against another.
  bool is_cross_table = false;

  // Without the columns that a reader does not see.
  [[nodiscard]] ReportTable for_reading() const;
};

// An infinite one is "inf" or "-inf".
std::string figure_text(double figure, const Column& column);

// With a space for each control character, and U+FFFD for each byte that is not UTF-8.
std::string printable(std::string_view text);

}  // namespace ludex::report
