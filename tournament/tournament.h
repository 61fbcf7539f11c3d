#pragma once

#include <memory>

#include "base/progress.h"
#include "match/rulesets.h"
#include "tournament/setup_pools.h"
#include "tournament/spec/spec.h"

namespace ludex::tournament {

struct ReadyGame {
  std::shared_ptr<const Game> game;
  std::vector<Role> seats;
  SetupPools setups;
  std::uint64_t opening = 0;  // how many of the first decisions are made at random
  TimeControl control;
  std::optional<std::string> network = {};  // the hash of its own, once a pairing has asked
};

struct ReadyAgent {
  AgentSpec spec;  // with its paths resolved
  std::optional<TimeControl> budget;
  std::size_t threads = 1;
};

// All that it takes to play any match of a plan. Games and agents are numbered as in the plan.
struct Tournament {
  Plan plan;
  std::vector<ReadyGame> games;
  std::vector<ReadyAgent> agents;
  std::optional<Seconds> timeout;
  std::vector<std::string> notices;

  // Its game and agents must be there. Throws InputError if the game's own network is damaged.
  void add_pairing(Pairing pairing);

  // Whether any result depends on the clock.
  [[nodiscard]] bool is_timed(const Pairing& pairing) const;
  [[nodiscard]] bool is_timed() const;
  // Whether one of its agents looks for the game's own network.
  [[nodiscard]] bool seeks_network(const Pairing& pairing) const;
  // Whether an agent can play only one match at a time.
  [[nodiscard]] bool is_serial() const;
  [[nodiscard]] std::size_t threads_per_match() const;
  // Equal in two processes only if they would play the same matches.
  [[nodiscard]] std::uint64_t digest() const;
};

// Compiles each game once, and checks that every match can start. Throws SourceError with the file's lines.
Tournament prepare(const Spec& spec, const Rulesets& rulesets, const Progress& progress = ignore_progress);

}  // namespace ludex::tournament
