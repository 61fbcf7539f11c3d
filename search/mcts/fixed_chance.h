#pragma once

#include <vector>

#include "search/mcts/node.h"

namespace ludex::mcts {

// One run of chance, such as an order of the deck, to which one tree of an ensemble keeps.
class FixedChance {
 public:
  // Takes it from a random game that starts at the state.
  FixedChance(StateMachine& machine, const State& state, Random& random);

  [[nodiscard]] const std::vector<Move>& sequence() const { return sequence_; }
  // The arm of chance when it has had a choice `made` times. If the run's move is illegal, another stands in.
  [[nodiscard]] std::uint32_t arm_at(const RoleArms& side, std::size_t made) const;

 private:
  std::vector<Move> sequence_;
  std::uint64_t seed_;
};

// By the odds of the rules. `bits` is random.
std::uint32_t draw_chance(const RoleArms& side, std::uint64_t bits);

}  // namespace ludex::mcts
