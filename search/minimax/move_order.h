#pragma once

#include <deque>

#include "search/minimax/ply_stack.h"
#include "search/minimax/transposition_table.h"

namespace ludex::minimax {

// Puts first the moves that are likeliest to cause a cut-off: any whose child is already known to, then the
// table's move, the ply's killer move, and the rest by the history heuristic (Schaeffer, 1989). Known
// failures go last.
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

  // `table` is null if it is not to be used.
  MoveOrder(PlyStack& tree, const TranspositionTable* table) : tree_(tree), table_(table) {}

  // The cells of the step. Valid until the next call for that ply.
  std::span<const std::size_t> of(const Node& node);
  void reward(const Node& node, std::size_t cell);

 private:
  static constexpr std::size_t slots = 1U << 13U;

  struct Ply {
    std::vector<std::size_t> cells;
    std::size_t killer = slots * 2;
  };

  [[nodiscard]] std::size_t slot_of(const StepShape& shape, std::size_t cell) const;
  void look_at_children(const Node& node);

  PlyStack& tree_;
  const TranspositionTable* table_;
  std::deque<Ply> plies_;
  std::vector<std::uint32_t> history_ = std::vector<std::uint32_t>(slots * 2);
  std::vector<std::uint64_t> ranks_;
  std::vector<TranspositionTable::Memory> children_;
};

}  // namespace ludex::minimax
