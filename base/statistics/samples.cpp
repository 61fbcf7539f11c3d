#include "base/statistics/samples.h"

#include <algorithm>
#include <cmath>
#include <limits>
#include <numeric>

#include "base/statistics/distributions.h"

namespace ludex::statistics {

std::optional<Estimate> mean_of_sample(std::span<const double> values) {
  if (values.empty()) return std::nullopt;
  const auto count = static_cast<double>(values.size());
  const double mean = std::accumulate(values.begin(), values.end(), 0.0) / count;
  double squares = 0;
  for (const double value : values) squares += (value - mean) * (value - mean);
  double reach = std::numeric_limits<double>::infinity();
  if (count > 1) {
    const double t = critical_value([&](double value) { return f_tail(value * value, 1, count - 1); }, 0.05);
    reach = t * std::sqrt(squares / (count - 1) / count);
  }
  return Estimate{mean, mean - reach, mean + reach};
}

std::optional<Estimate> correlation_within(std::span<const SamplePairs> groups) {
  double count = 0;
  double freedom = -2;  // each group's means take one more
  double squares_x = 0;
  double squares_y = 0;
  double products = 0;
  for (const SamplePairs& pairs : groups) {
    if (pairs.empty()) continue;
    const auto size = static_cast<double>(pairs.size());
    count += size;
    freedom += size - 1;
    double total_x = 0;
    double total_y = 0;
    for (const auto& [x, y] : pairs) {
      total_x += x;
      total_y += y;
    }
    for (auto [x, y] : pairs) {
      x -= total_x / size;
      y -= total_y / size;
      squares_x += x * x;
      squares_y += y * y;
      products += x * y;
    }
  }
  if (freedom < 1 || squares_x == 0 || squares_y == 0) return std::nullopt;
  const double value = std::clamp(products / std::sqrt(squares_x * squares_y), -1.0, 1.0);
  // Pairs that all agree must still leave room for one that would not.
  const double bound = 1 - 2 / count;
  const double centre = std::atanh(std::clamp(value, -bound, bound));
  const double reach = z_95 / std::sqrt(freedom);
  return Estimate{value, std::min(value, std::tanh(centre - reach)),
                  std::max(value, std::tanh(centre + reach))};
}

GoalRegression::GoalRegression(std::vector<double> goals, std::size_t seats)
    : seats_(seats), goals_(centred(std::move(goals))) {}

std::vector<double> GoalRegression::centred(std::vector<double> values) const {
  const double matches = static_cast<double>(values.size()) / static_cast<double>(seats_);
  std::vector<double> totals(seats_);
  for (std::size_t index = 0; index < values.size(); ++index) totals[index % seats_] += values[index];
  for (std::size_t index = 0; index < values.size(); ++index)
    values[index] -= totals[index % seats_] / matches;
  return values;
}

// The variance is as if the slope were 0, or else a count that is seldom above 0 would fit its few matches
// and look certain. It is the larger of two: with the seats of a match taken together, and with all apart.
std::optional<Slope> GoalRegression::slope_on(std::vector<double> counts) const {
  counts = centred(std::move(counts));
  double count_squares = 0;
  double goal_squares = 0;
  double products = 0;
  double by_match = 0;
  for (std::size_t first = 0; first < counts.size(); first += seats_) {
    double product = 0;
    for (std::size_t index = first; index < first + seats_; ++index) {
      count_squares += counts[index] * counts[index];
      goal_squares += goals_[index] * goals_[index];
      product += counts[index] * goals_[index];
    }
    products += product;
    by_match += product * product;
  }
  if (count_squares == 0 || goal_squares == 0) return std::nullopt;
  const double apart = count_squares * goal_squares / static_cast<double>(counts.size());
  return Slope{products / count_squares, std::sqrt(std::max(by_match, apart)) / count_squares};
}

}  // namespace ludex::statistics
