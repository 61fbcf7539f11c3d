#pragma once

#include <functional>
#include <unordered_map>
#include <vector>

#include "interpreter/game.h"

namespace ludex {

// Follows a PlayoutStyle in one state at a time. The lanes do the same in all of theirs at once.
class PlayoutChooser {
 public:
  PlayoutChooser(StateMachine& machine, const PlayoutStyle& style, bool tolerant, Random& random);

  Move choose(const State& state, const StateInfo& position, Role role);

 private:
  // Shows `judge` the state after each candidate. Returns false if that depends on another role's choice, or
  // meets a fault that is tolerated.
  bool try_candidates(const State& state, const StateInfo& position, Role role,
                      const std::function<void(States)>& judge);
  void take_wins(const State& state, const StateInfo& position, Role role);
  void take_best_estimated(const State& state, const StateInfo& position, Role role);
  void take_best_ranked(Role role);
  void take_cheapest(const std::vector<std::int64_t>& costs);
  void apply_weights(Role role);
  // Keeps the candidates whose odds are positive, if any are.
  void set_odds(const std::vector<std::uint32_t>& odds);

  StateMachine& machine_;
  const PlayoutStyle& style_;
  bool tolerant_;
  Random& random_;
  std::vector<std::unordered_map<Move, std::size_t>> ranks_;  // for each role, from 1
  Choices candidates_;
  std::vector<Successor> successors_;
  std::vector<StateInfo> positions_;
};

}  // namespace ludex
