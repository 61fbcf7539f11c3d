#pragma once

#include <vector>

#include "interpreter/state.h"

namespace ludex::train {

// What a network should give for one state, in one player's view.
struct Example {
  State state;
  std::vector<float> leads;  // for each role
  // If the example teaches the policy, some of this player's moves, with probabilities that add up to 1. With
  // secrets they have logits instead, since only those are right on average over the states of one view.
  Role chooser = 0;
  std::vector<Move> moves;
  std::vector<float> odds;
  std::vector<float> logits = {};
};

// The latest examples, in bounded memory.
class ReplayBuffer {
 public:
  explicit ReplayBuffer(std::size_t most_bytes) : most_bytes_(most_bytes) {}

  // It leaves one in `example` whose memory can be used again.
  void take(Example& example);
  // From the latest `share` of all that it ever took, as far as it has them.
  [[nodiscard]] const Example& draw(double share, Random& random) const;
  [[nodiscard]] std::size_t size() const { return examples_.size(); }

 private:
  std::size_t most_bytes_;
  std::vector<Example> examples_;
  std::size_t next_ = 0;
  std::size_t bytes_ = 0;
  std::uint64_t taken_ = 0;
};

}  // namespace ludex::train
