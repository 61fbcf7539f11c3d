#pragma once

#include <optional>
#include <span>
#include <utility>
#include <vector>

#include "base/statistics/estimate.h"

// Estimates from independent matches, of quantities that need not lie from 0 to 1.
namespace ludex::statistics {

// With Student's interval, which is unbounded for a single value. Nothing if there is none.
std::optional<Estimate> mean_of_sample(std::span<const double> values);

using SamplePairs = std::vector<std::pair<double, double>>;

// Pearson's, of the pairs less the means of their own group, with Fisher's interval. Nothing if either side
// never varies within a group, or with too few pairs for an interval.
std::optional<Estimate> correlation_within(std::span<const SamplePairs> groups);

struct Slope {
  double value = 0;
  double error = 0;  // its standard error

  [[nodiscard]] Estimate estimate() const { return {value, value - z_95 * error, value + z_95 * error}; }
};

// How the goals of a game's seats go with some count, such as of the cards that each bought.
class GoalRegression {
 public:
  // Both here and below there is a value for each match and then each seat.
  GoalRegression(std::vector<double> goals, std::size_t seats);

  // Least squares with a level for each seat, so that a seat's own advantage is not put down to what it tends
  // to play. Nothing if the counts or the goals never vary within a seat.
  [[nodiscard]] std::optional<Slope> slope_on(std::vector<double> counts) const;

 private:
  [[nodiscard]] std::vector<double> centred(std::vector<double> values) const;

  std::size_t seats_;
  std::vector<double> goals_;
};

}  // namespace ludex::statistics
