#pragma once

#include <filesystem>
#include <functional>
#include <optional>
#include <vector>

#include "base/progress.h"
#include "match/moves_file.h"
#include "match/referee.h"
#include "search/hidden/kinds.h"

namespace ludex {

// What to save beside the MOVES file of the match with this number. `players` has a name for each role.
using ExtraRecords =
    std::function<RecordExtras(StateMachine& machine, std::uint64_t number,
                               const std::vector<std::string>& players, const MatchRecord& record)>;

struct SeriesPlan {
  std::vector<AgentSpec> agents;  // one for each role but chance
  std::uint64_t games = 1;
  TimeControl control;
  std::size_t threads = 1;  // for each agent
  std::uint64_t seed = 0;
  std::optional<std::filesystem::path> record_folder;
  Setups setups = {};
  ExtraRecords extra_records = {};
  std::stop_token stop = {};  // as in play_match
};

// A win is a goal above every other agent's, and a draw is a share of the top. Alone, 100 wins and 0 loses.
struct Standing {
  std::uint64_t wins = 0;
  std::uint64_t draws = 0;
  std::uint64_t losses = 0;
  std::uint64_t goal_sum = 0;
  std::int64_t score_sum = 0;     // a missing score counts as 0
  std::uint64_t substituted = 0;  // moves that the referee made for it
  hidden::Consistency consistency = {};

  [[nodiscard]] double games() const { return static_cast<double>(wins + draws + losses); }
  [[nodiscard]] double mean_goal() const { return static_cast<double>(goal_sum) / games(); }
  [[nodiscard]] double mean_score() const { return static_cast<double>(score_sum) / games(); }
};

// Throws UsageError or InputError unless these agents can play the game together.
void check_line_up(const std::vector<AgentSpec>& agents, const GameTraits& game);

// Plays the games, moving every agent on by one seat each time. Returns a standing for each agent.
std::vector<Standing> play_series(const Game& game, const SeriesPlan& plan,
                                  const Progress& progress = ignore_progress);

}  // namespace ludex
