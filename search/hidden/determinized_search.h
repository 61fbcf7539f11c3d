#pragma once

#include "search/agent_spec.h"

namespace ludex::hidden {

// An agent for perfect information, asked about determinizations: single states of a game, as if nothing in
// it were hidden.
class DeterminizedSearch {
 public:
  // The option that names that agent.
  static AgentOption option();
  static std::optional<std::string> objection(const GameTraits& game, const OptionValues& options);

  DeterminizedSearch(const Seat& seat, const OptionValues& options);

  Move choose(const Turn& turn, const Budget& budget) {
    // Its last tree would give the same move whenever a state came again, which might lead round in a circle.
    agent_->observe({});
    return agent_->choose(turn, budget);
  }
  [[nodiscard]] const SearchReport& report() const { return agent_->report(); }

 private:
  std::unique_ptr<const Game> game_;
  std::unique_ptr<Agent> agent_;
};

}  // namespace ludex::hidden
