#pragma once

#include <filesystem>
#include <functional>

#include "learn/train/assessment.h"
#include "learn/train/ranks.h"

namespace ludex::train {

struct TrainingPlan {
  std::filesystem::path output;
  std::optional<std::filesystem::path> from;  // a network to start from, perhaps for other rules
  // One of these. The time is for everything, the closing matches too.
  std::optional<Seconds> time;
  std::optional<std::uint64_t> games;
  std::uint64_t seed = 0;
  Setups setups = {};  // by default the rules' pool

  Progress progress = ignore_progress;
  std::function<void(const std::string&)> say = [](const std::string&) {};
};

// How the network of an earlier moment does against the last; see duel.h.
struct CurvePoint {
  std::uint64_t games = 0;  // that it had learned from
  statistics::Estimate goal;
};

struct TrainingResult {
  std::uint64_t games = 0;  // of this run
  std::uint64_t games_in_all = 0;
  std::size_t threads = 0;  // of all ranks
  Seconds time{};
  std::vector<CurvePoint> curve;
  bool kept_the_start = false;  // since this run made it no better
  Assessment assessment;
  std::string search;  // that `auto` will use; empty if it will not use the network
};

// Learns the game by self-play, measures the network, and writes it. Throws InputError.
TrainingResult train_network(const Game& game, const TrainingPlan& plan, Ranks& ranks);

}  // namespace ludex::train
