#include "search/minimax/move_order.h"

#include <numeric>

namespace ludex::minimax {
namespace {

constexpr std::size_t shallow = 2;
constexpr std::size_t many_children = 6;

enum class Promise : std::uint8_t { fails, ordinary, killer, hinted, cuts, proved_to_cut };

std::uint64_t rank(Promise promise, std::uint32_t within_promise) {
  return static_cast<std::uint64_t>(promise) << 32U | within_promise;
}

}  // namespace

std::size_t MoveOrder::slot_of(const StepShape& shape, std::size_t cell) const {
  std::uint64_t hash = 0;
  for (const Role role : shape.deciders())
    hash += tree_.game().terms().stable_hash(shape.move_in(cell, role)) * (2 * role + 1);
  return hash % slots + (shape.mover() == Side::ours ? 0 : slots);
}

// The lanes have made all the children anyway, so it costs little to see which are in the table or end the
// game.
void MoveOrder::look_at_children(const Node& node) {
  const std::size_t count = children_.size();
  if (table_ != nullptr) {
    for (std::size_t cell = 0; cell < count; ++cell)
      table_->prefetch(tree_.key(node.place.child(cell)) + node.salt);
    for (std::size_t cell = 0; cell < count; ++cell) {
      children_[cell] = table_->recall(tree_.key(node.place.child(cell)) + node.salt, node.depth - 1);
      if (children_[cell].found) tree_.put_off(node.place.child(cell));
    }
  }
  const Side side = node.shape.mover();
  const auto wins = [&](const TranspositionTable::Memory& child) {
    return child.bounds.seen_by(side).floor == top;
  };
  if (std::ranges::any_of(children_, wins)) return;
  for (std::size_t cell = 0; cell < count; ++cell) {
    if (children_[cell].found) continue;
    const StateInfo& position = tree_.position(node.place.child(cell));
    if (position.terminal) children_[cell].bounds = Bounds::proved(position.goals[tree_.us()] * per_goal);
  }
}

std::span<const std::size_t> MoveOrder::of(const Node& node) {
  if (plies_.size() <= node.place.ply) plies_.resize(node.place.ply + 1);
  Ply& ply = plies_[node.place.ply];
  ply.cells.resize(node.shape.cells());
  std::iota(ply.cells.begin(), ply.cells.end(), 0);
  if (ply.cells.size() == 1) return ply.cells;

  children_.assign(ply.cells.size(), {});
  const Side side = node.shape.mover();
  const Window window = node.window.seen_by(side);
  const bool in_one_batch =
      tree_.has_lanes() && node.shape.outcomes() == 1 && ply.cells.size() <= tree_.game().lanes();
  // Near the leaves, reading many children out of the lanes costs more than searching the one that cuts off.
  const bool tries_one_first = in_one_batch && node.depth <= shallow && ply.cells.size() >= many_children &&
                               window.beta < top && !tree_.has_costly_leaves();
  if (in_one_batch && !tries_one_first) look_at_children(node);
  ranks_.clear();
  for (const std::size_t cell : ply.cells) {
    const Bounds known = children_[cell].bounds.seen_by(side);
    const std::size_t slot = slot_of(node.shape, cell);
    if (known.floor >= window.beta) {
      ranks_.push_back(rank(Promise::proved_to_cut, 0xFFFFU - known.floor_height));
    } else if (known.lower >= window.beta) {
      ranks_.push_back(rank(Promise::cuts, known.lower));
    } else if (known.upper <= window.alpha) {
      ranks_.push_back(rank(Promise::fails, 0));
    } else {
      const Promise promise = slot == ply.killer ? Promise::killer : Promise::ordinary;
      ranks_.push_back(rank(cell == node.hint ? Promise::hinted : promise, history_[slot]));
    }
  }
  std::ranges::sort(ply.cells, [&](std::size_t a, std::size_t b) {
    return ranks_[a] != ranks_[b] ? ranks_[a] > ranks_[b] : a < b;
  });
  if (tries_one_first) tree_.make_alone(node.place.child(ply.cells.front()));
  return ply.cells;
}

void MoveOrder::reward(const Node& node, std::size_t cell) {
  constexpr std::size_t deepest_that_counts = 16;
  constexpr std::uint32_t largest_score = 1U << 20U;
  if (node.shape.cells() == 1) return;
  const std::size_t slot = slot_of(node.shape, cell);
  const std::size_t depth = std::min(node.depth, deepest_that_counts);
  plies_[node.place.ply].killer = slot;
  history_[slot] += static_cast<std::uint32_t>(depth * depth);
  // Halving lets what is true of the present position outweigh what was true long ago.
  if (history_[slot] > largest_score) {
    for (std::uint32_t& score : history_) score /= 2;
  }
}

}  // namespace ludex::minimax
