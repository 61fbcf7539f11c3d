#pragma once

#include <absl/container/node_hash_map.h>

#include <vector>

#include "search/mcts/settings.h"

namespace ludex::hidden {

// Statistics for each information set that a search has met, found by a hash of what led to it.
class InformationTree {
 public:
  struct Arm {
    Move move = no_move;
    std::uint32_t visits = 0;
    std::uint32_t pending = 0;
    std::uint32_t available = 0;  // the visits of the node in which the move was legal
    float mean = 0;
    float variance = 0;
  };
  using Node = std::vector<Arm>;

  struct Pick {
    Node* node;
    std::size_t arm;
    bool is_new;  // the move has no result yet

    [[nodiscard]] Move move() const { return (*node)[arm].move; }
  };

  InformationTree(const mcts::MctsSettings& settings, Random& random)
      : settings_(settings), random_(random) {}

  void clear();
  [[nodiscard]] const Node* find(std::uint64_t key) const;
  [[nodiscard]] bool is_full() const { return bytes_ >= settings_.memory_bytes; }
  [[nodiscard]] std::size_t size() const { return nodes_.size(); }

  // `iteration` counts from 1.
  Pick pick(std::uint64_t key, std::span<const Move> legal, bool faces_a_rival, std::uint64_t iteration);
  static void credit(const Pick& pick, float reward);

 private:
  const mcts::MctsSettings& settings_;
  Random& random_;
  absl::node_hash_map<std::uint64_t, Node> nodes_;
  std::size_t bytes_ = 0;
  std::vector<mcts::Candidate> candidates_;
  std::vector<std::uint32_t> untried_;
};

}  // namespace ludex::hidden
