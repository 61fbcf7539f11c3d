#include "search/minimax/step_shape.h"

#include <numeric>

namespace ludex::minimax {

// What an earlier step of one turn left serves again, but for the mover and its moves.
inline bool StepShape::describe_one_turn(const StateInfo& position) {
  std::size_t choosers = 0;
  Role mover = 0;
  for (Role role = 0; role < counts_.size(); ++role) {
    counts_[role] = position.choices[role].moves.size();
    choosers += counts_[role] > 1 ? 1 : 0;
    mover = counts_[role] > 1 ? role : mover;
  }
  if (choosers != 1 || mover == chance_) return false;
  deciders_[0] = mover_ = mover;
  strides_[mover] = 1;
  rows_ = counts_[us_];
  columns_ = mover == us_ ? 1 : counts_[mover];
  return true;
}

void StepShape::describe(const Game& game, Role us, const StateInfo& position) {
  position_ = &position;
  if (is_one_turn_ && us == us_ && describe_one_turn(position)) return;
  vocabulary_ = game.traits().vocabulary.get();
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
  is_one_turn_ = deciders_.size() == 1 && outcomes_ == 1;
  if (is_one_turn_) mover_ = deciders_[0];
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

// Moves are listed in the order of their numbers.
std::uint32_t StepShape::number_in_image(Role role, std::size_t option, const Symmetry& symmetry) const {
  return symmetry.move_number(role, vocabulary_->moves(role)[position_->choices[role].moves[option]]);
}

std::size_t StepShape::cell_in_image(std::size_t cell, const Symmetry& symmetry) const {
  if (thinned_) return cell;
  std::size_t image = 0;
  for (const Role role : deciders_) {
    const std::uint32_t own = number_in_image(role, option_in(cell, role), symmetry);
    for (std::size_t option = 0; option < counts_[role]; ++option)
      image += number_in_image(role, option, symmetry) < own ? strides_[role] : 0;
  }
  return image;
}

std::size_t StepShape::cell_from_image(std::size_t cell, const Symmetry& symmetry) const {
  if (thinned_ || cell >= cells()) return cell;
  std::size_t own = 0;
  for (const Role role : deciders_) {
    images_.clear();
    for (std::size_t option = 0; option < counts_[role]; ++option)
      images_.emplace_back(number_in_image(role, option, symmetry), option);
    const auto wanted = images_.begin() + static_cast<std::ptrdiff_t>(option_in(cell, role));
    std::ranges::nth_element(images_, wanted);
    own += wanted->second * strides_[role];
  }
  return own;
}

std::size_t StepShape::likeliest_outcome() const {
  return static_cast<std::size_t>(std::ranges::max_element(weights_) - weights_.begin());
}

}  // namespace ludex::minimax
