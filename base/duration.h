#pragma once

#include <optional>
#include <string_view>

#include "base/deadline.h"

namespace ludex {

// Reads a positive time such as 100ms, 2s or 5min. A bare number is in seconds.
std::optional<Seconds> read_duration(std::string_view text);

}  // namespace ludex
