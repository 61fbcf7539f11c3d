#pragma once

#include <vector>

#include "arena/setups.h"
#include "gdl/source.h"
#include "search/agent.h"

namespace ludex {

// A saved match, played through once, from which to tell each role what it saw.
struct MatchHistory {
  MatchHistory(const Game& played, const gdl::Source& source, const Setups& setups);

  [[nodiscard]] Observation observation(std::size_t step, Role role) const;

  const Game& game;
  Setup setup;
  std::vector<JointMove> moves;
  std::vector<std::vector<std::vector<Term>>> percepts;  // for each step and role
  State last;
  Position position;
};

}  // namespace ludex
