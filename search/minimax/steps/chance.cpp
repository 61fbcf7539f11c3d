#include "search/minimax/steps/chance.h"

namespace ludex::minimax {

ChanceMean::ChanceMean(const StepShape& shape, Window window)
    : shape_(shape),
      outcomes_(shape.outcomes()),
      upper_sum_(shape.total_weight() * top),
      fails_high_(shape.total_weight() * window.beta),
      fails_low_(shape.total_weight() * (window.alpha + 1) - 1) {}

bool ChanceMean::is_settled() const { return lower_sum_ >= fails_high_ || upper_sum_ <= fails_low_; }

Window ChanceMean::window_for(std::size_t index) const {
  const Bounds& known = outcomes_[index];
  const std::int64_t weight = shape_.weight(index);
  const auto change_to_cover = [&](std::int64_t gap) {
    return static_cast<Value>(std::min<std::int64_t>((gap + weight - 1) / weight, top));
  };
  return known.narrow({known.upper - change_to_cover(upper_sum_ - fails_low_),
                       known.lower + change_to_cover(fails_high_ - lower_sum_)});
}

void ChanceMean::learn(std::size_t index, const Bounds& bounds) {
  Bounds& known = outcomes_[index];
  const Bounds both = bounds.within(known);
  lower_sum_ += shape_.weight(index) * (both.lower - known.lower);
  upper_sum_ += shape_.weight(index) * (both.upper - known.upper);
  known = both;
}

Bounds ChanceMean::mean() const {
  Bounds mean;
  std::int64_t floor_sum = 0;
  std::int64_t ceiling_sum = 0;
  for (std::size_t index = 0; index < outcomes_.size(); ++index) {
    const Bounds& known = outcomes_[index];
    floor_sum += shape_.weight(index) * known.floor;
    ceiling_sum += shape_.weight(index) * known.ceiling;
    mean.floor_height = std::max(mean.floor_height, known.floor_height);
    mean.ceiling_height = std::max(mean.ceiling_height, known.ceiling_height);
  }
  const auto divided = [&](std::int64_t sum) { return static_cast<Value>(sum / shape_.total_weight()); };
  mean.lower = divided(lower_sum_);
  mean.upper = divided(upper_sum_);
  mean.floor = divided(floor_sum);
  mean.ceiling = divided(ceiling_sum);
  return mean;
}

}  // namespace ludex::minimax
