#pragma once

#include <cstdint>
#include <functional>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "base/deadline.h"
#include "base/errors.h"

namespace ludex {

// "NAME must be EXPECTED, not 'WRITTEN'"
std::string must_be(std::string_view name, std::string_view expected, std::string_view written);

// The values that an option takes. The command line, agents and tournament files all read theirs through
// these, so a value is written alike, and refused in the same words, wherever it stands.
template <class Value>
struct OptionType {
  std::string expected;  // such as "a whole number from 1 to 512"
  std::function<std::optional<Value>(std::string_view)> parse;

  // Throws UsageError.
  [[nodiscard]] Value read(std::string_view name, std::string_view written) const {
    if (std::optional<Value> value = parse(written)) return *std::move(value);
    throw UsageError(must_be(name, expected, written));
  }
};

namespace option_type {

// It may be written as 1e6 too.
OptionType<std::uint64_t> whole(std::uint64_t lowest, std::uint64_t highest);
OptionType<double> number(double lowest, double highest);
OptionType<Seconds> duration();
// 1, on, true or yes, and their opposites.
OptionType<bool> flag();
// An index into `choices`, which are compared as plain words.
OptionType<std::size_t> choice(std::vector<std::string> choices);

}  // namespace option_type
}  // namespace ludex
