#include "gdl/source.h"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <boost/locale/encoding_utf.hpp>
#include <cerrno>
#include <fstream>
#include <system_error>

#include "base/errors.h"

namespace ludex::gdl {
namespace {

std::string to_utf8(std::string_view bytes) {
  const bool little_endian = bytes.starts_with("\xFF\xFE");
  if (!little_endian && !bytes.starts_with("\xFE\xFF")) {
    return std::string(bytes.starts_with("\xEF\xBB\xBF") ? bytes.substr(3) : bytes);
  }
  std::u16string units;
  for (std::size_t at = 2; at + 1 < bytes.size(); at += 2) {
    const unsigned first = static_cast<unsigned char>(bytes[at]);
    const unsigned second = static_cast<unsigned char>(bytes[at + 1]);
    units.push_back(static_cast<char16_t>(little_endian ? second << 8U | first : first << 8U | second));
  }
  return boost::locale::conv::utf_to_utf<char>(units);
}

void check_size(std::size_t bytes, const std::string& name, std::size_t most_bytes = limits::file_bytes) {
  if (bytes <= most_bytes) return;
  throw LimitError(fmt::format("{} is larger than the limit of {} MiB", name, most_bytes >> 20U));
}

}  // namespace

Source::Source(std::string name, std::string_view bytes, std::size_t most_bytes)
    : files_{{std::move(name), 0, false}}, line_starts_{0} {
  check_size(bytes.size(), this->name(), most_bytes);
  const std::string decoded = to_utf8(bytes);
  text_.reserve(decoded.size());
  char previous = 0;
  for (const char byte : decoded) {
    if (byte != '\r' && byte != '\n') {
      text_.push_back(byte);
    } else if (byte == '\r' || previous != '\r') {
      text_.push_back('\n');
      line_starts_.push_back(static_cast<std::uint32_t>(text_.size()));
    }
    previous = byte;
  }
}

Source Source::read(const std::filesystem::path& path, std::size_t most_bytes) {
  std::ifstream file(path, std::ios::binary);
  std::string bytes;
  std::array<char, 1U << 16U> block{};
  // A pipe or a device has no size to ask for, so read until just past the limit.
  while (file && bytes.size() <= most_bytes) {
    file.read(block.data(), block.size());
    bytes.append(block.data(), static_cast<std::size_t>(file.gcount()));
  }
  if (!file && !file.eof()) {
    throw InputError(
        fmt::format("cannot read {}: {}", path.string(), std::generic_category().message(errno)));
  }
  return {path.string(), bytes, most_bytes};
}

Span Source::include(const Source& file, bool from_library) {
  check_size(text_.size() + file.text_.size(), name() + " with its includes");
  text_.push_back('\n');
  const auto offset = static_cast<std::uint32_t>(text_.size());
  files_.push_back({file.name(), line_starts_.size(), from_library});
  for (const std::uint32_t start : file.line_starts_) line_starts_.push_back(offset + start);
  text_ += file.text_;
  return {offset, static_cast<std::uint32_t>(file.text_.size())};
}

std::size_t Source::line_index(Span span) const {
  return static_cast<std::size_t>(std::ranges::upper_bound(line_starts_, span.offset) -
                                  line_starts_.begin()) -
         1;
}

const Source::File& Source::file_at(Span span) const {
  return *(std::ranges::upper_bound(files_, line_index(span), {}, &File::first_line) - 1);
}

std::size_t Source::line_number(Span span) const { return line_index(span) - file_at(span).first_line + 1; }

Span Source::line_around(Span span) const {
  const std::size_t line = line_index(span) + 1;
  const std::uint32_t start = line_starts_[line - 1];
  const auto end =
      line < line_starts_.size() ? line_starts_[line] - 1 : static_cast<std::uint32_t>(text_.size());
  return {start, end - start};
}

Location Source::locate(Span span) const {
  const std::uint32_t start = line_around(span).offset;
  const auto before = std::ranges::count_if(text({start, span.offset - start}), starts_character);
  return {line_number(span), static_cast<std::size_t>(before) + 1};
}

std::string Source::quote(Span span) const {
  constexpr std::size_t longest = 60;
  std::string words;
  for (const char byte : text(span)) {
    if (words.size() >= longest && (starts_character(byte) || words.size() >= 2 * longest))
      return words + "...";
    if (static_cast<unsigned char>(byte) > ' ') {
      words.push_back(byte);
    } else if (!words.ends_with(' ')) {
      words.push_back(' ');
    }
  }
  return words;
}

}  // namespace ludex::gdl
