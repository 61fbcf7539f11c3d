#pragma once

#include <string_view>

namespace ludex::gdl {

// The facts (past-position Age Bit) are the history behind `repetitions`. No infix name can be spelt so.
inline constexpr std::string_view name_of_history = "past-position";

}  // namespace ludex::gdl
