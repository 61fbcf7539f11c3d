#pragma once

#include <cstdint>
#include <optional>
#include <string>

namespace ludex::tournament {

// Names a stored match, or one of its steps, for good. It is written p3m17 or p3m17s5, which no spreadsheet
// takes for a date or a number.
struct RowId {
  std::int64_t pairing = 0;  // the id of its row in the database
  std::uint64_t match = 0;
  std::optional<std::uint64_t> step = {};

  // Throws UsageError.
  static RowId read(const std::string& text);
  [[nodiscard]] std::string text() const;
};

}  // namespace ludex::tournament
