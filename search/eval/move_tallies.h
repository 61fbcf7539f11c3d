#pragma once

#include <absl/container/flat_hash_map.h>

#include <array>
#include <optional>
#include <span>
#include <vector>

#include "interpreter/playout.h"

namespace ludex::eval {

// Numbers the pairs of a role and a move.
using MoveId = std::uint32_t;

struct RewardSum {
  float count = 0;
  float reward_sum = 0;
};

// Numbers moves in the order in which a search meets them.
class MoveIds {
 public:
  MoveId of(Role role, Move move) {
    const auto [entry, fresh] =
        ids_.try_emplace(role << 32U | bits_of(move), static_cast<MoveId>(moves_.size()));
    if (fresh) moves_.emplace_back(role, move);
    return entry->second;
  }
  [[nodiscard]] std::size_t size() const { return moves_.size(); }
  [[nodiscard]] const std::pair<Role, Move>& operator[](MoveId id) const { return moves_[id]; }

 private:
  absl::flat_hash_map<std::uint64_t, MoveId> ids_;
  std::vector<std::pair<Role, Move>> moves_;
};

// The playouts of one iteration in which a move was made, and the rewards of its role in them.
struct MoveTally {
  MoveId id = 0;
  RewardSum tally;
};

// The moves of each iteration of a batch.
class MoveTallies {
 public:
  // `rewards` has one for each playout and role.
  void read(const PlayoutResults& results, std::size_t starts, std::size_t playouts_each,
            std::span<const float> rewards, MoveIds& ids);

  // Turns to the playouts of a start, or with none to an iteration that had no playouts.
  void select(std::optional<std::size_t> start, const MoveIds& ids);
  // A move in the tree was made in all of the iteration's playouts.
  void set(MoveId id, RewardSum tally);
  [[nodiscard]] std::span<const MoveTally> selected() const { return *selected_; }

 private:
  void add_up_subsets(std::span<const float> rewards, std::size_t playouts);

  std::size_t quartets_ = 0;
  std::vector<std::array<float, 16>> subset_sums_;  // for each role and four playouts
  std::vector<std::uint32_t> start_of_;             // for each playout
  std::vector<std::vector<MoveTally>> of_start_;
  std::vector<MoveTally> without_playouts_;
  std::vector<MoveTally>* selected_ = nullptr;
  std::vector<std::uint32_t> place_of_;  // by MoveId; it may be stale, so it is checked
};

// The mean reward of each move wherever it was made.
class MoveMeans {
 public:
  void add(std::span<const MoveTally> moves, const MoveIds& ids);
  void fade(float factor);
  [[nodiscard]] std::size_t size() const { return tallies_.size(); }
  [[nodiscard]] std::optional<float> mean(MoveId id) const {
    if (id >= tallies_.size() || tallies_[id].first == 0) return std::nullopt;
    return static_cast<float>(tallies_[id].second / tallies_[id].first);
  }

 private:
  std::vector<std::pair<double, double>> tallies_;  // counts and sums, which outgrow a float
};

}  // namespace ludex::eval
