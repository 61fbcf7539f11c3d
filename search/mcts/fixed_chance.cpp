#include "search/mcts/fixed_chance.h"

#include <numeric>

#include "interpreter/random_moves.h"

namespace ludex::mcts {

FixedChance::FixedChance(StateMachine& machine, State state, Random& random) : seed_(random.bits()) {
  const std::optional<Role> chance = machine.game().traits().chance;
  try {
    for (std::size_t step = 0; chance && step < limits::match_steps; ++step) {
      const StateInfo position = machine.inspect(state);
      if (position.terminal) return;
      const JointMove moves = draw_joint_move(position.choices, random);
      if (position.choices[*chance].moves.size() > 1) sequence_.push_back(moves[*chance]);
      state = machine.advance(state, moves).state;
    }
  } catch (const RuleFault&) {
    return;  // with a shorter run
  }
}

std::uint32_t FixedChance::arm_at(const RoleArms& side, std::size_t made) const {
  if (made < sequence_.size()) {
    const auto arm =
        static_cast<std::uint32_t>(std::ranges::find(side.moves, sequence_[made]) - side.moves.begin());
    if (arm < side.moves.size() && (side.weights == nullptr || side.weights[arm] > 0)) return arm;
  }
  return draw_chance(side, hash_step(seed_, Term{static_cast<std::uint32_t>(made)}) >> 16U);
}

std::uint32_t draw_chance(const RoleArms& side, std::uint64_t bits) {
  if (side.weights == nullptr) return static_cast<std::uint32_t>(bits % side.moves.size());
  std::uint64_t rest =
      bits % std::accumulate(side.weights, side.weights + side.moves.size(), std::uint64_t{0});
  std::uint32_t arm = 0;
  for (; rest >= side.weights[arm]; ++arm) rest -= side.weights[arm];
  return arm;
}

}  // namespace ludex::mcts
