#pragma once

#include <cstdint>
#include <filesystem>
#include <string>
#include <string_view>
#include <vector>

#include "base/limits.h"

namespace ludex::gdl {

// A stretch of a Source, in bytes.
struct Span {
  std::uint32_t offset = 0;
  std::uint32_t length = 0;
};

// Both count from 1, and a column is a character, not a byte.
struct Location {
  std::size_t line = 1;
  std::size_t column = 1;
};

// A named text and the files that it includes, held end to end as UTF-8 with LF line ends and no byte-order
// mark.
class Source {
 public:
  // Throws LimitError if the text is too long.
  Source(std::string name, std::string_view bytes, std::size_t most_bytes = limits::file_bytes);

  // Throws InputError if the file cannot be read.
  static Source read(const std::filesystem::path& path, std::size_t most_bytes = limits::file_bytes);

  // Appends a file, and returns where its text is. Throws LimitError if all of them together are too long.
  Span include(const Source& file, bool from_library);

  [[nodiscard]] const std::string& name() const { return files_.front().name; }
  [[nodiscard]] const std::string& file_name(Span span) const { return file_at(span).name; }
  [[nodiscard]] bool in_library(Span span) const { return file_at(span).from_library; }
  [[nodiscard]] std::string_view text() const { return text_; }
  [[nodiscard]] std::string_view text(Span span) const { return text().substr(span.offset, span.length); }
  [[nodiscard]] std::size_t line_number(Span span) const;
  [[nodiscard]] Location locate(Span span) const;
  [[nodiscard]] Span line_around(Span span) const;

  // The author's words for a message: on one line, and shortened if long.
  [[nodiscard]] std::string quote(Span span) const;

 private:
  struct File {
    std::string name;
    std::size_t first_line;  // an index into line_starts_
    bool from_library;
  };
  [[nodiscard]] std::size_t line_index(Span span) const;
  [[nodiscard]] const File& file_at(Span span) const;

  std::vector<File> files_;
  std::string text_;
  std::vector<std::uint32_t> line_starts_;
};

constexpr bool starts_character(char byte) { return (static_cast<unsigned char>(byte) & 0xC0U) != 0x80U; }

}  // namespace ludex::gdl
