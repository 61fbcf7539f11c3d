#pragma once

#include <algorithm>

#include "search/minimax/searcher.h"

namespace ludex::minimax {

// The cells of a step, from the highest rank. Most nodes need only the first, so each is found when asked
// for.
class RankedCells {
 public:
  // Each rank ends in the complement of its cell, in 32 bits.
  explicit RankedCells(std::span<std::uint64_t> ranks) : ranks_(ranks) {}

  [[nodiscard]] std::size_t size() const { return ranks_.size(); }
  // Each is asked for once, in order.
  std::size_t operator[](std::size_t index) const {
    constexpr std::size_t most_to_scan = 16;
    constexpr std::size_t picks_before_sorting = 3;
    const bool sorts = ranks_.size() > most_to_scan && index >= picks_before_sorting;
    if (sorts && index == picks_before_sorting) std::ranges::sort(ranks_.subspan(index), std::greater());
    std::uint64_t highest = ranks_[index];
    for (std::size_t next = index + 1; !sorts && next < ranks_.size(); ++next) {
      const std::uint64_t rank = ranks_[next];
      ranks_[next] = std::min(rank, highest);
      highest = std::max(rank, highest);
    }
    return ~static_cast<std::uint32_t>(highest);
  }

 private:
  std::span<std::uint64_t> ranks_;
};

// Puts first the moves that are likeliest to cause a cut-off: any whose child is already known to, then the
// table's move, the ply's killer move, and the rest by the history heuristic (Schaeffer, 1989). Known
// failures go last. With `fewest_replies`, the moves that leave the opponent least go before history, and a
// network's policy takes its place.
class MoveOrder {
 public:
  // A node that has just been opened, in which one side chooses.
  struct Node {
    NodeAddress place;
    const StepShape& shape;
    std::size_t depth;
    Window window;
    std::optional<std::size_t> hint;
    std::uint64_t salt;  // added to keys in the table
  };

  MoveOrder(const MinimaxSettings& settings, PlyStack& tree, const TranspositionTable& table)
      : settings_(settings),
        tree_(tree),
        table_(settings.table ? &table : nullptr),
        counts_replies_(settings.fewest_replies && tree.has_outlooks()) {}

  // Valid until the next call for that ply.
  RankedCells of(const Node& node);
  // How many plies less a cell of that call deserves at first.
  [[nodiscard]] std::size_t reduction(const Node& node, std::size_t cell) const;
  void reward(const Node& node, std::size_t cell);

 private:
  static constexpr std::size_t slots = 1U << 13U;

  struct Ply {
    std::vector<std::uint64_t> ranks;
    std::vector<float> priors;  // empty unless the policy was asked
    std::size_t killer = slots * 2;
  };

  [[nodiscard]] std::uint64_t hash_of(Role role, Move move) const;
  [[nodiscard]] std::size_t slot_of(const StepShape& shape, std::size_t cell) const;
  void look_at_children(const Node& node);
  void rank_by_replies(const Node& node, std::span<std::uint64_t> ranks);
  void rank_known_children(const Node& node, std::span<std::uint64_t> ranks);

  const MinimaxSettings& settings_;
  PlyStack& tree_;
  const TermStore& terms_ = tree_.game().terms();
  const Vocabulary* vocabulary_ = tree_.game().traits().vocabulary.get();
  const TranspositionTable* table_;
  bool counts_replies_;
  std::vector<Ply> plies_;
  std::vector<std::uint32_t> history_ = std::vector<std::uint32_t>(slots * 2);
  std::vector<TranspositionTable::Memory> children_;
};

}  // namespace ludex::minimax
