#pragma once

#include <charconv>
#include <optional>
#include <string_view>

namespace ludex {

// The number that the whole text spells in decimal, if it fits the type. The locale has no effect.
template <class Number>
std::optional<Number> read_number(std::string_view text) {
  Number number = 0;
  const char* const end = text.data() + text.size();
  const auto [stop, error] = std::from_chars(text.data(), end, number);
  return error == std::errc() && stop == end ? std::optional(number) : std::nullopt;
}

}  // namespace ludex
