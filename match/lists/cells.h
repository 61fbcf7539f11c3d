#pragma once

#include <cstdint>
#include <map>
#include <optional>
#include <string>
#include <vector>

#include "gdl/source.h"
#include "gdl/term.h"

// Text as people type it and spreadsheets save it.
namespace ludex::lists {

using Cells = std::vector<std::string_view>;

struct Row {
  gdl::Span line;
  Cells cells;
  bool after_a_gap = false;  // an empty line or a comment comes before it
};

// In a table, # and % may be part of a name, so only whole lines are comments.
enum class Comments : bool { whole_lines, anywhere };

// Those that hold anything, split at tabs, semicolons or commas. They point into the source.
std::vector<Row> rows_of(const gdl::Source& source, Comments comments);

std::string_view trimmed(std::string_view text, std::string_view unwanted = " \t\"'\xC2\xA0");
// In lower case, without spaces and punctuation.
std::string letters_of(std::string_view text);
// With a decimal point or a decimal comma.
std::optional<double> number_in(std::string_view cell);
// A spreadsheet may write 4 as 4.0, 4,0 or 4E+00, and a player as 4x or x4.
std::optional<std::int64_t> count_in(std::string_view cell);
// Such as Count or Qty.
bool heads_the_counts(std::string_view cell);

// Finds items by their names, whatever the letter case, spaces and punctuation.
class ItemNames {
 public:
  ItemNames(const std::vector<Term>& items, const TermStore& terms);

  [[nodiscard]] std::optional<Term> find(std::string_view cell) const;
  [[nodiscard]] std::size_t count_among(const Cells& cells) const;
  [[nodiscard]] const std::string& example() const { return names_.front(); }
  // For the end of a message: "; did you mean ...?", or else nothing.
  [[nodiscard]] std::string guess(std::string_view cell) const;
  // The same, or else some of the names.
  [[nodiscard]] std::string help(std::string_view cell) const;

 private:
  std::string some_names_;
  std::vector<std::string> names_;
  std::map<std::string, Term> by_letters_;
};

}  // namespace ludex::lists
