#include "interpreter/game.h"

#include <array>

#include "interpreter/stepwise_playouts.h"

namespace ludex {

std::vector<Role> GameTraits::players() const {
  std::vector<Role> players;
  for (Role role = 0; role < roles.size(); ++role) {
    if (chance != role) players.push_back(role);
  }
  return players;
}

std::vector<const State*> addresses_of(std::span<const State> states) {
  std::vector<const State*> addresses;
  addresses.reserve(states.size());
  for (const State& state : states) addresses.push_back(&state);
  return addresses;
}

std::vector<const State*> addresses_of(std::span<const Successor> successors) {
  std::vector<const State*> addresses;
  addresses.reserve(successors.size());
  for (const Successor& successor : successors) addresses.push_back(&successor.state);
  return addresses;
}

PlayoutResults StateMachine::play_out(States starts, const PlayoutPlan& plan, Random& random) {
  return play_out_stepwise(*this, starts, plan, random);
}

StateInfo StateMachine::inspect(const State& state) {
  std::vector<StateInfo> positions;
  inspect_all(std::array{&state}, positions);
  return std::move(positions.front());
}

Successor StateMachine::advance(const State& state, std::span<const Move> moves, Percepts percepts) {
  std::vector<Successor> successors;
  advance_all(std::array{Transition{&state, moves}}, percepts, successors);
  return std::move(successors.front());
}

PlayoutResults StateMachine::play_out_from(const State& start, std::uint64_t playouts, Random& random) {
  PlayoutPlan plan;
  plan.playouts_per_start = playouts;
  return play_out(std::array{&start}, plan, random);
}

}  // namespace ludex
