#pragma once

#include <vector>

#include "search/minimax/step_shape.h"

namespace ludex::minimax {

// The weighted mean of a chance node's outcomes, while they are searched. It gives the windows of Ballard's
// Star1 (1983): an outcome need only be known well enough to put the mean outside the node's own window.
class ChanceMean {
 public:
  ChanceMean(const StepShape& shape, Window window);

  [[nodiscard]] bool is_settled() const;
  [[nodiscard]] const Bounds& outcome(std::size_t index) const { return outcomes_[index]; }
  // For an outcome that is not exact, while the mean is not settled.
  [[nodiscard]] Window window_for(std::size_t index) const;
  void learn(std::size_t index, const Bounds& bounds);
  [[nodiscard]] Bounds mean() const;

 private:
  const StepShape& shape_;
  std::vector<Bounds> outcomes_;
  // Weighted sums of the outcomes' bounds, and the sums at which the mean, rounded down, leaves the window.
  std::int64_t lower_sum_ = 0;
  std::int64_t upper_sum_;
  std::int64_t fails_high_;
  std::int64_t fails_low_;
};

}  // namespace ludex::minimax
