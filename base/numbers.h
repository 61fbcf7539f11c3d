#pragma once

#include <charconv>
#include <optional>
#include <string_view>

namespace ludex {

// The number that the whole text spells in decimal, if it fits the type. The locale has no effect.
template <class Number>
std::optional<Number> read_number(std::string_view text) {
  Number number = 0;
  const auto [stop, error] = std::from_chars(text.data(), text.data() + text.size(), number);
  return error == std::errc() && stop == text.data() + text.size() ? std::optional(number) : std::nullopt;
}

}  // namespace ludex
