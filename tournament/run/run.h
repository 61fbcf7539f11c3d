#pragma once

#include <functional>

#include "tournament/run/cluster.h"
#include "tournament/store/store.h"
#include "tournament/tournament.h"

namespace ludex::tournament {

struct RunOptions {
  std::optional<std::size_t> jobs;  // matches at a time, for each rank
  Cluster* cluster = nullptr;
  std::function<void(const std::string&)> notice = [](const std::string&) {};
  Progress progress = ignore_progress;
};

// Plays the matches that the store lacks, and returns how many. In a cluster this is rank 0's part.
std::uint64_t run(const Tournament& tournament, Store& store, const RunOptions& options);

// Plays every match, and stores none. `take` gets those of each pairing in the order of their numbers.
void run(const Tournament& tournament, const std::function<void(const MatchResult&)>& take,
         const RunOptions& options);

// The part of every other rank: it plays what rank 0 hands it, until that leaves. If `get_ready` throws, rank
// 0 reports it.
void assist(Cluster& cluster, const std::function<Tournament()>& get_ready);

}  // namespace ludex::tournament
