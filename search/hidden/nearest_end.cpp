#include "search/hidden/nearest_end.h"

#include <cmath>
#include <limits>

#include "search/sampling_agent.h"

namespace ludex::hidden {

void NearestEnd::count(std::size_t arm, std::size_t steps) {
  if (arm >= lengths_.size()) lengths_.resize(arm + 1);
  lengths_[arm].games += 1;
  lengths_[arm].steps += static_cast<double>(steps);
}

double NearestEnd::mean_steps(std::size_t arm) const {
  if (arm >= lengths_.size() || lengths_[arm].games == 0) return std::numeric_limits<double>::infinity();
  return lengths_[arm].steps / lengths_[arm].games;
}

void NearestEnd::break_ties(const InformationTree::Node& root, std::span<double> values) const {
  // Too little to show in a report.
  constexpr double hair = 1e-8;
  const auto best = static_cast<std::size_t>(std::ranges::max_element(values) - values.begin());
  if (root[best].mean == 0) return;
  std::vector<std::size_t> tied;
  for (std::size_t arm = 0; arm < root.size(); ++arm) {
    if (std::abs(root[arm].mean - root[best].mean) < reward_tolerance) tied.push_back(arm);
  }
  const double value = values[best];
  const double fewest =
      mean_steps(std::ranges::min(tied, {}, [&](std::size_t arm) { return mean_steps(arm); }));
  for (const std::size_t arm : tied) values[arm] = mean_steps(arm) > fewest ? value - hair : value;
}

}  // namespace ludex::hidden
