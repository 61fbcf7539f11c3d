#pragma once

#include "search/agent_spec.h"

namespace ludex::hidden {

// An agent for perfect information, asked about single states of a game as if nothing in it were hidden.
class FaceUpSearch {
 public:
  // The option that names that agent.
  static AgentOption option();
  static std::optional<std::string> objection(const GameTraits& game, const OptionValues& options);

  FaceUpSearch(const Seat& seat, const OptionValues& options);

  [[nodiscard]] Agent& agent() { return *agent_; }

 private:
  std::unique_ptr<const Game> game_;
  std::unique_ptr<Agent> agent_;
};

}  // namespace ludex::hidden
