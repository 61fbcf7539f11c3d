#pragma once

#include <absl/container/flat_hash_map.h>

#include <memory>
#include <mutex>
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

// Numbers moves in the order in which a search meets them, which is denser than the vocabulary and serves the
// relational engine too. Each thread has a copy, and all copies give the same numbers.
class MoveIds {
 public:
  MoveId of(Role role, Move move) {
    const auto found = ids_.find(key_of({role, move}));
    return found != ids_.end() ? found->second : meet({role, move});
  }
  // Those that this copy has met are below it.
  [[nodiscard]] std::size_t size() const { return moves_.size(); }
  [[nodiscard]] const std::pair<Role, Move>& operator[](MoveId id) const { return moves_[id]; }

 private:
  using RoleMove = std::pair<Role, Move>;
  struct Register {
    std::mutex adding;
    std::vector<RoleMove> moves;
  };

  static std::uint64_t key_of(const RoleMove& move) { return move.first << 32U | bits_of(move.second); }
  MoveId meet(const RoleMove& move);

  std::shared_ptr<Register> register_ = std::make_shared<Register>();
  absl::flat_hash_map<std::uint64_t, MoveId> ids_;
  std::vector<RoleMove> moves_;
};

// The playouts of a batch in which each move was made, and the rewards of its role in them. Rewards are
// rounded to 200 steps of their range and kept as planes of bits, so a few bit counts add up 64 playouts.
class MoveTallies {
 public:
  // `rewards` has one for each playout and role.
  void read(const PlayoutResults& results, std::span<const float> rewards, std::size_t roles, MoveIds& ids);
  // Adds the playouts from `first` up to `end` to the tallies, which are by MoveId.
  void add_up(std::size_t first, std::size_t end, std::span<RewardSum> tallies) const;

 private:
  struct Plane {
    float worth = 0;
    std::vector<std::uint64_t> playouts;
  };
  struct OfRole {
    float lowest = 0;
    std::vector<Plane> planes;
    std::vector<MoveId> ids;
    std::vector<std::uint64_t> played_in;  // for each word of playouts, and then each of those moves

    void slice(std::span<const float> rewards, std::size_t stride);
  };

  std::vector<OfRole> roles_;
};

// The mean reward of each move wherever it was made.
class MoveMeans {
 public:
  void add(MoveId id, RewardSum tally) {
    if (id >= tallies_.size()) tallies_.resize(id + 1);
    tallies_[id].first += tally.count;
    tallies_[id].second += tally.reward_sum;
  }
  void fade(float factor);
  [[nodiscard]] std::optional<float> mean(MoveId id) const {
    if (id >= tallies_.size() || tallies_[id].first == 0) return std::nullopt;
    return static_cast<float>(tallies_[id].second / tallies_[id].first);
  }

 private:
  std::vector<std::pair<double, double>> tallies_;  // counts and sums, which outgrow a float
};

}  // namespace ludex::eval
