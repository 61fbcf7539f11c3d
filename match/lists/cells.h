#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "gdl/source.h"
#include "match/lists/item_names.h"

namespace ludex::lists {

struct CsvCell {
  std::string text;  // folded
  gdl::Span place;
};

struct Row {
  gdl::Span line;
  std::vector<CsvCell> cells;  // up to the last that holds anything

  // Empty past the end.
  [[nodiscard]] std::string_view operator[](std::size_t column) const {
    return column < cells.size() ? std::string_view(cells[column].text) : "";
  }
  [[nodiscard]] std::size_t filled() const;
  [[nodiscard]] std::size_t count_items(const ItemNames& names) const;
  [[nodiscard]] bool has_a_number() const;
  [[nodiscard]] bool is_a_total() const;
  // It has no number, and is one cell or a comment.
  [[nodiscard]] bool is_a_title() const;
};

// The text as CSV, split at tabs, semicolons or commas, with its empty rows. The XML of a deck program
// becomes a table too, with the columns count, card and board. Throws SourceError.
std::vector<Row> rows_of(const gdl::Source& source);

std::string_view trimmed(std::string_view text, std::string_view unwanted = " \t\"'");
// With a decimal point or a decimal comma.
std::optional<double> number_in(std::string_view cell);
// A spreadsheet may write 4 as 4.0, 4,0 or 4E+00, and a player as 4x or x4.
std::optional<std::int64_t> count_in(std::string_view cell);

}  // namespace ludex::lists
