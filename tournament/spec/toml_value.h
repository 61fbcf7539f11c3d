#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "gdl/source.h"

namespace ludex::tournament {

// A part of a TOML file, with its place. It keeps toml++, which is slow to compile, in one file.
struct TomlValue {
  enum class Kind : std::uint8_t { text, number, other, list, table };

  Kind kind = Kind::table;
  std::string text;              // of a single value, whatever its kind
  std::vector<TomlValue> items;  // of a list or a table, in the order of the file
  gdl::Span span;
  std::string key;  // if it is in a table
  gdl::Span key_span;

  [[nodiscard]] bool is_single() const { return kind != Kind::list && kind != Kind::table; }
};

// Throws SourceError.
TomlValue parse_toml(const gdl::Source& source);

}  // namespace ludex::tournament
