#pragma once

#include <cmath>

namespace ludex {

// These round to float, so that the last bit of a library function cannot change a seeded match.
inline float rounded_log(double number) { return static_cast<float>(std::log(number)); }
inline float rounded_exp(double number) { return static_cast<float>(std::exp(number)); }
inline float rounded_power(double base, double exponent) {
  return static_cast<float>(std::pow(base, exponent));
}

}  // namespace ludex
