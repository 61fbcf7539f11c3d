#include "base/statistics/distributions.h"

#include <algorithm>
#include <cmath>
#include <numbers>
#include <unsupported/Eigen/SpecialFunctions>

namespace ludex::statistics {

double normal_tail(double z) { return std::erfc(z / std::numbers::sqrt2) / 2; }

double chi_squared_tail(double value, double freedom) {
  return value <= 0 ? 1 : Eigen::numext::igammac(freedom / 2, value / 2);
}

double f_tail(double value, double freedom_above, double freedom_below) {
  return Eigen::numext::betainc(freedom_below / 2, freedom_above / 2,
                                freedom_below / (freedom_below + freedom_above * value));
}

// Sums, over where the smallest value lies, the chance that another is more than `range` above it.
double range_tail(double range, std::size_t count) {
  constexpr int steps_each_way = 160;
  constexpr double step = 1.0 / 16;
  const auto others = static_cast<double>(count - 1);
  double sum = 0;
  for (int index = -steps_each_way; index <= steps_each_way; ++index) {
    const double z = index * step;
    const double above = normal_tail(z);
    sum +=
        std::exp(-z * z / 2) * (std::pow(above, others) - std::pow(above - normal_tail(z + range), others));
  }
  return std::min(sum * step * static_cast<double>(count) / std::sqrt(2 * std::numbers::pi), 1.0);
}

double critical_value(const std::function<double(double)>& tail, double chance) {
  constexpr int halvings = 50;
  double low = 0;
  double high = 1;
  while (tail(high) > chance) high *= 2;
  for (int halving = 0; halving < halvings; ++halving) {
    const double middle = (low + high) / 2;
    (tail(middle) > chance ? low : high) = middle;
  }
  return high;
}

}  // namespace ludex::statistics
