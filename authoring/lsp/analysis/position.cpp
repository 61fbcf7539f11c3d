#include "authoring/lsp/analysis/position.h"

#include <algorithm>

namespace ludex::lsp {
namespace {

// A character of four bytes takes a surrogate pair.
std::size_t utf16_units_of(char byte) {
  if (!gdl::starts_character(byte)) return 0;
  return static_cast<unsigned char>(byte) >= 0xF0 ? 2 : 1;
}

TextPosition position_of(std::uint32_t offset, const gdl::Source& source) {
  const std::uint32_t start = source.line_around({offset, 0}).offset;
  TextPosition position{source.line_number({offset, 0}) - 1, 0};
  for (const char byte : source.text({start, offset - start})) position.character += utf16_units_of(byte);
  return position;
}

}  // namespace

TextRange range_of(gdl::Span span, const gdl::Source& source) {
  const auto size = static_cast<std::uint32_t>(source.text().size());
  const std::uint32_t start = std::min(span.offset, size);
  std::uint32_t end = std::min(span.offset + span.length, size);
  if (&source.file_name({end, 0}) != &source.file_name({start, 0})) end = start;
  return {position_of(start, source), position_of(end, source)};
}

std::uint32_t offset_of(TextPosition position, const gdl::Source& source) {
  const std::string_view text = source.text();
  std::size_t at = 0;
  for (std::size_t line = 0; line < position.line && at < text.size(); ++line)
    at = std::min(text.find('\n', at), text.size() - 1) + 1;
  for (std::size_t units = 0; at < text.size() && text[at] != '\n'; ++at) {
    units += utf16_units_of(text[at]);
    if (units > position.character) break;
  }
  return static_cast<std::uint32_t>(at);
}

}  // namespace ludex::lsp
