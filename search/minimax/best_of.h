#pragma once

#include "search/minimax/searcher.h"

// The negamax loop, which serves both sides.
namespace ludex::minimax {

struct Choice {
  Bounds value = {};
  std::size_t cell = 0;
};

// A range of numbers that needs no memory.
class NumbersBelow {
 public:
  explicit NumbersBelow(std::size_t count) : count_(count) {}
  [[nodiscard]] std::size_t size() const { return count_; }
  std::size_t operator[](std::size_t index) const { return index; }

 private:
  std::size_t count_;
};

// Makes `highest` the bounds on the larger of the two values.
inline void raise_to(Bounds& highest, const Bounds& value) {
  highest.lower = std::max(highest.lower, value.lower);
  highest.upper = std::max(highest.upper, value.upper);
  if (value.floor > highest.floor ||
      (value.floor == highest.floor && value.floor_height < highest.floor_height)) {
    highest.floor = value.floor;
    highest.floor_height = value.floor_height;
  }
  highest.ceiling = std::max(highest.ceiling, value.ceiling);
  highest.ceiling_height = std::max(highest.ceiling_height, value.ceiling_height);
}

// One side's best among `options`, where value_of(option, window) searches one. The windows and
// bounds that go in and out are ours. With Pruning::none, every option gets the widest window.
template <class Options, class ValueOf>
Choice best_of(const Options& options, Side side, Window our_window, Pruning pruning,
               const ValueOf& value_of) {
  const auto search = [&](std::size_t option, Window window) {
    return value_of(option, window.seen_by(side)).seen_by(side);
  };
  const Window window = our_window.seen_by(side);
  Choice best;
  Bounds highest = Bounds::proved(0);
  std::size_t tried = 0;
  for (; tried < options.size(); ++tried) {
    const std::size_t option = options[tried];
    const Value alpha = std::max(window.alpha, highest.lower);
    if (pruning != Pruning::none && alpha >= window.beta) break;
    Bounds value;
    if (pruning == Pruning::scout && tried > 0) {
      value = search(option, {alpha, alpha + 1});
      if (!value.settles({alpha, window.beta}))
        value = search(option, {value.lower, window.beta}).within(value);
    } else {
      value = search(option, pruning == Pruning::none ? Window{} : Window{alpha, window.beta});
    }
    if (tried == 0 || value.beats(best.value)) best = {value, option};
    raise_to(highest, value);
  }
  if (tried < options.size()) highest.upper = highest.ceiling = top;
  return {highest.seen_by(side), best.cell};
}

}  // namespace ludex::minimax
