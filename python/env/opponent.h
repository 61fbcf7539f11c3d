#pragma once

#include "match/referee.h"
#include "match/seats.h"
#include "search/agent_spec.h"
#include "search/hidden/kinds.h"

namespace ludex::env {

// An agent through one game that has no Match. It is shown nothing that its role may not know.
class Opponent {
 public:
  Opponent(const Game& game, Role role, const AgentSpec& spec, const Setup& setup, std::uint64_t seed)
      : traits_(game.traits()),
        agent_(spec.create({game, role, seed, 1, own_part(setup, game, role), Random(seed).bits()})) {
    hidden::show_setups_if_it_cheats(*agent_, setup);
  }

  void observe(const Observation& observation) { agent_->observe(observation); }

  // Throws Cancelled if it is asked to stop.
  Move choose(const State& state, std::span<const Move> legal_moves, const TimeControl& control,
              const std::stop_token& stop) {
    Budget budget = budget_for_move(control, {});
    budget.deadline.stop = stop;
    const Move move = agent_->choose({legal_moves, hidden::state_for(*agent_, traits_, state)}, budget);
    if (stop.stop_requested()) throw Cancelled();
    if (std::ranges::count(legal_moves, move) == 0) throw std::logic_error("an agent chose an illegal move");
    return move;
  }

 private:
  const GameTraits& traits_;
  std::unique_ptr<Agent> agent_;
};

}  // namespace ludex::env
