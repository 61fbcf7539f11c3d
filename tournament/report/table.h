#pragma once

#include <cstdint>
#include <string>
#include <variant>
#include <vector>

#include "base/statistics/estimate.h"

// A report as tables, which the terminal, CSV, LaTeX and HTML all show.
namespace ludex::report {

// Empty, text, or a figure.
using Cell = std::variant<std::monostate, std::string, double, statistics::Estimate>;

struct Column {
  enum class Kind : std::uint8_t { text, number, estimate };

  std::string key;  // in CSV
  std::string heading;
  Kind kind = Kind::text;
  int decimals = 0;
  // For a reader, a figure is multiplied by this, as a share is by 100.
  double scale = 1;
  // For a reader, it is left out if every cell is empty or 0.
  bool optional = false;
};

struct ReportTable {
  std::string title;
  std::vector<Column> columns;
  std::vector<std::vector<Cell>> rows = {};
  // Its estimates are scores of one agent against another.
  bool is_cross_table = false;

  // Without the optional columns that say nothing.
  [[nodiscard]] ReportTable for_reading() const;
};

// An infinite one is "inf" or "-inf".
std::string figure_text(double figure, const Column& column);

// With a space for each control character, and U+FFFD for each byte that is not UTF-8.
std::string printable(std::string_view text);

}  // namespace ludex::report
