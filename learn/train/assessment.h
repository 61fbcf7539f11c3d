#pragma once

#include "base/progress.h"
#include "base/statistics/estimate.h"
#include "learn/train/design/game_sample.h"
#include "match/referee.h"
#include "search/net/network.h"

namespace ludex::train {

struct AssessmentPlan {
  // One of these bounds the work.
  std::optional<Seconds> time;
  std::uint64_t nodes = 0;
  std::size_t threads = 1;
  std::uint64_t seed = 0;
  Seconds per_node{};             // that training took on one thread
  std::size_t memory_mib = 1024;  // for each thread
  Deadline deadline = {};         // at which games are given up, even if that leaves none
};

// How `auto` does with a network against `auto` without.
struct Assessment {
  std::string search;  // that did best
  TimeControl control;
  std::uint64_t games = 0;
  // 50, plus half of its lead in goals over the others. Between two whose goals add up to 100, its mean goal.
  statistics::Estimate score;

  [[nodiscard]] bool is_telling() const {
    constexpr std::uint64_t enough_games = 20;
    return games >= enough_games || score.low > 50 || score.high < 50;
  }
  // A network that only might be better is left out.
  [[nodiscard]] bool shows_a_gain() const { return is_telling() && (score.value + score.low) / 2 > 50; }
};

// Picks among the searches that suit the game by matches between them, and then measures the best.
Assessment assess(const Game& game, const GameSample& sample, net::Network network,
                  const AssessmentPlan& plan, const Progress& progress);

}  // namespace ludex::train
