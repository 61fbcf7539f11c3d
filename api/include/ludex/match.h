#pragma once

#include <ludex/game.h>

#include <chrono>

namespace ludex::api {

struct MatchOptions {
  std::uint64_t games = 1;
  // For each move. An agent stops at whichever ends first, and with neither it has 100 ms.
  std::optional<std::chrono::duration<double>> time = {};
  std::optional<std::uint64_t> iterations = {};
  std::size_t threads = 1;  // for each bundled agent
  std::uint64_t seed = 0;
  std::optional<std::filesystem::path> record_folder = {};  // gets a MOVES file for each game
};

struct Standing {
  std::string agent;
  double mean_goal = 0;
  std::uint64_t wins = 0;
  std::uint64_t draws = 0;
  std::uint64_t losses = 0;
};

// As `ludex match` does. `agents` has one for each role but chance, such as "mcts:c=0.5" or the name of one
// that was added. They move on by one seat after each game. What an added agent throws is passed on.
std::vector<Standing> play_matches(const Game& game, const std::vector<std::string>& agents,
                                   const MatchOptions& options = {});

}  // namespace ludex::api
