#include "base/option_type.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <cmath>

#include "base/duration.h"
#include "base/numbers.h"
#include "base/spelling.h"

namespace ludex {

std::string must_be(std::string_view name, std::string_view expected, std::string_view written) {
  return fmt::format("{} must be {}, not '{}'", name, expected, written);
}

namespace option_type {
namespace {

std::optional<std::uint64_t> read_whole(std::string_view text) {
  constexpr double largest_exact = 0x1p53;
  if (const auto digits = read_number<std::uint64_t>(text)) return digits;
  const std::optional<double> value = read_number<double>(text);
  if (!value || *value < 0 || *value > largest_exact || *value != std::floor(*value)) return std::nullopt;
  return static_cast<std::uint64_t>(*value);
}

template <class Number>
std::optional<Number> if_within(std::optional<Number> value, Number lowest, Number highest) {
  return value && *value >= lowest && *value <= highest ? value : std::nullopt;
}

}  // namespace

OptionType<std::uint64_t> whole(std::uint64_t lowest, std::uint64_t highest) {
  return {fmt::format("a whole number from {} to {}", lowest, highest),
          [=](std::string_view text) { return if_within(read_whole(text), lowest, highest); }};
}

OptionType<double> number(double lowest, double highest) {
  return {fmt::format("a number from {} to {}", lowest, highest),
          [=](std::string_view text) { return if_within(read_number<double>(text), lowest, highest); }};
}

OptionType<Seconds> duration() { return {"a time such as 100ms, 2s or 5min", read_duration}; }

OptionType<bool> flag() {
  return {"0 or 1", [](std::string_view text) -> std::optional<bool> {
            const std::string word = lower_case(text);
            if (word == "1" || word == "on" || word == "true" || word == "yes") return true;
            if (word == "0" || word == "off" || word == "false" || word == "no") return false;
            return std::nullopt;
          }};
}

OptionType<std::size_t> choice(std::vector<std::string> choices) {
  std::string expected = fmt::format("one of {}", fmt::join(choices, ", "));
  return {std::move(expected),
          [choices = std::move(choices)](std::string_view text) -> std::optional<std::size_t> {
            const auto chosen = std::ranges::find(choices, plain_name(text), plain_name);
            if (chosen == choices.end()) return std::nullopt;
            return static_cast<std::size_t>(chosen - choices.begin());
          }};
}

}  // namespace option_type
}  // namespace ludex
