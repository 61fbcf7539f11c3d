#pragma once

#include <cstddef>
#include <functional>

// A tail is the chance of a value above the one given.
namespace ludex::statistics {

double normal_tail(double z);
double chi_squared_tail(double value, double freedom);
double f_tail(double value, double freedom_above, double freedom_below);
// Of the range of `count` standard normal values: the studentised range with a known variance.
double range_tail(double range, std::size_t count);

// The positive value whose tail is `chance`.
double critical_value(const std::function<double(double)>& tail, double chance);

}  // namespace ludex::statistics
