#pragma once

#include <cstddef>
#include <cstdint>
#include <filesystem>

#include "gdl/source.h"

namespace ludex::lsp {

// As editors count: both from 0, and characters in UTF-16 units.
struct TextPosition {
  std::size_t line = 0;
  std::size_t character = 0;

  friend bool operator==(const TextPosition&, const TextPosition&) = default;
};

struct TextRange {
  TextPosition start;
  TextPosition end;

  friend bool operator==(const TextRange&, const TextRange&) = default;
};

struct FileRange {
  std::filesystem::path file;
  TextRange range;
};

// Within the file that holds the span.
TextRange range_of(gdl::Span span, const gdl::Source& source);

// A position beyond its line is the end of that line, and one beyond the text is the end of that.
std::uint32_t offset_of(TextPosition position, const gdl::Source& source);

}  // namespace ludex::lsp
