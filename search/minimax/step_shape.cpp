#include "search/minimax/step_shape.h"

#include <numeric>

namespace ludex::minimax {

void StepShape::describe(const Game& game, Role us, const StateInfo& position) {
  position_ = &position;
  us_ = us;
  chance_ = game.traits().chance;
  outcomes_ = chance_ ? position.choices[*chance_].moves.size() : 1;
  weights_ = outcomes_ > 1 ? position.choices[*chance_].weights : std::span<const std::uint32_t>();
  total_weight_ = weights_.empty() ? static_cast<std::int64_t>(outcomes_)
                                   : std::accumulate(weights_.begin(), weights_.end(), std::int64_t{0});

  deciders_.clear();
  counts_.resize(position.choices.size());
  for (Role role = 0; role < counts_.size(); ++role) {
    counts_[role] = role == chance_ ? 1 : position.choices[role].moves.size();
    if (counts_[role] > 1) deciders_.push_back(role);
  }
  thinned_ = false;
  if (deciders_.size() > 1) thin_out();

  strides_.resize(counts_.size());
  columns_ = 1;
  for (Role role = counts_.size(); role-- > 0;) {
    if (role == us) continue;
    strides_[role] = columns_;
    columns_ *= counts_[role];
  }
  strides_[us] = columns_;
  rows_ = counts_[us];
}

void StepShape::thin_out() {
  for (;;) {
    double cells = 1;
    std::optional<Role> widest;
    for (const Role role : deciders_) {
      cells *= static_cast<double>(counts_[role]);
      if (role != us_ && counts_[role] > (widest ? counts_[*widest] : 1)) widest = role;
    }
    if (cells <= most_cells || !widest) return;
    counts_[*widest] = counts_[*widest] * 3 / 4;
    thinned_ = true;
  }
}

std::size_t StepShape::likeliest_outcome() const {
  return static_cast<std::size_t>(std::ranges::max_element(weights_) - weights_.begin());
}

}  // namespace ludex::minimax
