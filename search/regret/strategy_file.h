#pragma once

#include <filesystem>
#include <string>
#include <unordered_map>

#include "search/agent.h"
#include "search/regret/game_graph.h"

namespace ludex::regret {

// A strategy for every player, as a file holds it. It names everything by text, so it is the same on both
// engines and in every run.
class StoredStrategy {
 public:
  // A file is read once, for as long as it stays the same. Throws InputError, with the line and the cause, if
  // it is damaged, of a later version, or for other rules.
  static std::shared_ptr<const StoredStrategy> open(const std::filesystem::path& path,
                                                    const GameTraits& game);

  explicit StoredStrategy(const std::filesystem::path& path);

  // For each legal move. Empty if it lacks the information set.
  [[nodiscard]] std::vector<double> odds(const GameTraits& game, Role role, std::span<const Observation> seen,
                                         const Turn& turn) const;

 private:
  std::uint64_t fingerprint_ = 0;
  std::string settings_;
  std::unordered_map<std::uint64_t, std::vector<double>> sets_;  // by a digest of the role, name and moves
};

// Throws InputError.
void save_strategy(const Game& game, const GameGraph& graph, const Profile& profile,
                   const std::filesystem::path& path);

// Whether the file starts as a strategy does, even if it is damaged further on.
bool is_a_strategy_file(const std::filesystem::path& path);

}  // namespace ludex::regret
