#pragma once

#include <optional>
#include <string>

#include "gdl/source.h"
#include "match/referee.h"
#include "search/agent_spec.h"

namespace ludex {

struct AnalysisPlan {
  AgentSpec agent;
  std::optional<std::string> role;  // by default the one to move
  TimeControl control;
  std::size_t threads = 1;
  std::uint64_t seed = 0;
  Setups setups = {};
};

struct Analysis {
  Role role = 0;
  std::size_t step = 0;
  bool over = false;    // the game is, and the value is the goal
  Move move = no_move;  // no_move if the role does not act
  SearchReport report;
  Seconds elapsed{};
};

// Has the agent follow the match in `moves`, knowing only what its role may, and think about the last state.
Analysis analyse(const Game& game, const gdl::Source& moves, const AnalysisPlan& plan);

}  // namespace ludex
