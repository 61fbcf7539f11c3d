#pragma once

#include <functional>

namespace ludex {

// Told now and then what share of a long job is done, from 0 to 1.
using Progress = std::function<void(double)>;

inline void ignore_progress(double /*share*/) {}

}  // namespace ludex
