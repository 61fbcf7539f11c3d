#include "search/mcts/fixed_chance.h"

#include <numeric>

#include "search/random_games.h"

namespace ludex::mcts {

FixedChance::FixedChance(StateMachine& machine, const State& state, Random& random) : seed_(random.bits()) {
  const std::optional<Role> chance = machine.game().traits().chance;
  if (!chance) return;
  for (const RandomGames::Walk& walk : random_game(machine, state, limits::match_steps, random)) {
    if (!walk.position.terminal && walk.position.choices[*chance].moves.size() > 1)
      sequence_.push_back(walk.moves[*chance]);
  }
}

std::uint32_t FixedChance::arm_at(const RoleArms& side, std::size_t made) const {
  if (made < sequence_.size()) {
    const auto arm =
        static_cast<std::uint32_t>(std::ranges::find(side.moves(), sequence_[made]) - side.moves().begin());
    if (arm < side.count && (side.weights == nullptr || side.weights[arm] > 0)) return arm;
  }
  return draw_chance(side, hash_step(seed_, Term{static_cast<std::uint32_t>(made)}) >> 16U);
}

std::uint32_t draw_chance(const RoleArms& side, std::uint64_t bits) {
  if (side.weights == nullptr) return static_cast<std::uint32_t>(bits % side.count);
  std::uint64_t rest = bits % std::accumulate(side.weights, side.weights + side.count, std::uint64_t{0});
  std::uint32_t arm = 0;
  for (; rest >= side.weights[arm]; ++arm) rest -= side.weights[arm];
  return arm;
}

}  // namespace ludex::mcts
