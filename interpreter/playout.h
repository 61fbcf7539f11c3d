#pragma once

#include <cstdint>
#include <optional>
#include <unordered_map>
#include <vector>

#include "interpreter/state.h"

namespace ludex {

// How to play states out. By default each role draws uniformly, and chance by its odds, to the end.
struct PlayoutPlan {
  std::uint64_t playouts_per_start = 1;
  // For each role, the odds of its moves; a move not listed has 1. Chance keeps the odds of the rules.
  std::vector<std::unordered_map<Move, std::uint32_t>> weights;
  // For each start, its first joint moves. Where one holds no_move or an illegal move, that role draws.
  std::vector<std::vector<JointMove>> forced;
  // A playout that is cut off here adds nothing to the goals.
  std::optional<std::size_t> depth_limit;
  bool record = false;

  [[nodiscard]] bool is_plain() const { return weights.empty() && forced.empty() && !depth_limit && !record; }
};

struct PlayoutRecord {
  std::size_t start = 0;
  std::vector<JointMove> moves;
  State last;
  std::vector<int> goals;  // empty if cut off
};

class PlayoutResults {
 public:
  PlayoutResults(std::size_t starts, std::size_t roles)
      : roles_(roles), finished_(starts), goal_sums_(starts * roles) {}

  [[nodiscard]] std::uint64_t finished(std::size_t start) const { return finished_[start]; }
  // A missing goal of the chance role counts as 0.
  [[nodiscard]] std::uint64_t goal_sum(std::size_t start, Role role) const {
    return goal_sums_[start * roles_ + role];
  }
  [[nodiscard]] double mean_goal(std::size_t start, Role role) const {
    return static_cast<double>(goal_sum(start, role)) / static_cast<double>(finished(start));
  }

  void add_finished(std::size_t start, std::uint64_t count) { finished_[start] += count; }
  void add_goals(std::size_t start, Role role, std::uint64_t sum) {
    goal_sums_[start * roles_ + role] += sum;
  }

  std::uint64_t steps = 0;
  std::vector<PlayoutRecord> records;

 private:
  std::size_t roles_;
  std::vector<std::uint64_t> finished_;
  std::vector<std::uint64_t> goal_sums_;
};

}  // namespace ludex
