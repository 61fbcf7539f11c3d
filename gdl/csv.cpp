#include "gdl/csv.h"

#include <csv.h>

#include <algorithm>

#include "gdl/diagnostics.h"

namespace ludex::gdl {
namespace {

// The fields of one row.
std::vector<std::string> split_fields(std::string_view text, char separator) {
  std::vector<std::string> fields;
  const auto add = [](void* bytes, std::size_t size, void* all) {
    static_cast<std::vector<std::string>*>(all)->emplace_back(size == 0 ? "" : static_cast<char*>(bytes),
                                                              size);
  };
  csv_parser parser{};
  csv_init(&parser, 0);
  csv_set_delim(&parser, static_cast<unsigned char>(separator));
  csv_parse(&parser, text.data(), text.size(), add, nullptr, &fields);
  csv_fini(&parser, add, nullptr, &fields);
  csv_free(&parser);
  return fields;
}

}  // namespace

std::vector<CsvRecord> csv_records(const Source& source, char separator, std::size_t most) {
  std::vector<CsvRecord> rows;
  for (std::uint32_t offset = 0; offset < source.text().size() && rows.size() < most;) {
    Span line = source.line_around({offset, 0});
    // A quoted cell may run over several lines.
    const std::string_view first = source.text(line);
    const bool starts_a_quote =
        first.starts_with('"') || first.find(std::string{separator, '"'}) != first.npos;
    for (auto quotes = std::ranges::count(first, '"'); starts_a_quote && quotes % 2 == 1;) {
      if (offset + line.length + 1 >= source.text().size())
        throw SourceError({offset, 0}, "a quotation mark on this line is never closed", source);
      const Span more = source.line_around({offset + line.length + 1, 0});
      quotes += std::ranges::count(source.text(more), '"');
      line.length += more.length + 1;
    }
    rows.push_back({line, split_fields(source.text(line), separator)});
    offset = line.offset + line.length + 1;
  }
  return rows;
}

}  // namespace ludex::gdl
