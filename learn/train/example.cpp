#include "learn/train/example.h"

namespace ludex::train {

void ReplayBuffer::take(Example& example) {
  ++taken_;
  if (bytes_ < most_bytes_) {
    bytes_ += 2 * sizeof(Example) + example.state.words().size_bytes() + 8 * example.moves.size();
    examples_.emplace_back();
  } else if (next_ == examples_.size()) {
    next_ = 0;
  }
  std::swap(examples_[next_++], example);
}

const Example& ReplayBuffer::draw(double share, Random& random) const {
  constexpr double fewest = 10'000;
  const auto window = static_cast<std::size_t>(std::max(fewest, share * static_cast<double>(taken_)));
  const std::size_t age = random.below(std::min(window, size()));
  return examples_[(next_ + size() - 1 - age) % size()];
}

}  // namespace ludex::train
