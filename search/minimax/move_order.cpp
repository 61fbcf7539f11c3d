#include "search/minimax/move_order.h"

#include "search/eval/rounded_math.h"
#include "search/proof/proof_estimator.h"

namespace ludex::minimax {
namespace {

constexpr std::size_t shallow = 2;
constexpr std::size_t many_children = 6;

enum class Promise : std::uint8_t { fails, ordinary, killer, hinted, cuts, proved_to_cut };

// Making every child one at a time pays only where their searches would be long.
constexpr std::size_t deep = 5;

std::uint64_t rank(Promise promise, std::uint32_t within_promise, std::size_t cell) {
  return static_cast<std::uint64_t>(promise) << 60U | std::uint64_t{within_promise} << 32U |
         ~static_cast<std::uint32_t>(cell);
}

}  // namespace

inline std::uint64_t MoveOrder::hash_of(Role role, Move move) const {
  return (vocabulary_ != nullptr ? vocabulary_->moves(role)[move] : terms_.stable_hash(move)) *
         (2 * role + 1);
}

inline std::size_t MoveOrder::slot_of(const StepShape& shape, std::size_t cell) const {
  std::uint64_t hash = 0;
  for (const Role role : shape.deciders()) hash += hash_of(role, shape.move_in(cell, role));
  return hash % slots + (shape.mover() == Side::ours ? 0 : slots);
}

// Sees which children are in the table or end the game.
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
    const NodeAddress child = node.place.child(cell);
    if (!children_[cell].found && tree_.is_terminal(child))
      children_[cell].bounds = Bounds::proved(tree_.position(child).goals[tree_.us()] * per_goal);
  }
}

void MoveOrder::rank_known_children(const Node& node, std::span<std::uint64_t> ranks) {
  children_.assign(ranks.size(), {});
  look_at_children(node);
  const Side side = node.shape.mover();
  const Window window = node.window.seen_by(side);
  for (std::size_t cell = 0; cell < ranks.size(); ++cell) {
    const Bounds known = children_[cell].bounds.seen_by(side);
    if (known.floor >= window.beta) {
      ranks[cell] = rank(Promise::proved_to_cut, 0xFFFFU - known.floor_height, cell);
    } else if (known.lower >= window.beta) {
      ranks[cell] = rank(Promise::cuts, known.lower, cell);
    } else if (known.upper <= window.alpha) {
      ranks[cell] = rank(Promise::fails, 0, cell);
    }
  }
}

void MoveOrder::rank_by_replies(const Node& node, std::span<std::uint64_t> ranks) {
  constexpr std::uint32_t most = 0x3'FFFF;
  const Side side = node.shape.mover();
  for (std::size_t cell = 0; cell < ranks.size(); ++cell) {
    if (cell == node.hint) continue;
    const Outlook& after = tree_.outlook(node.place.child(cell));
    const bool moves_again = after.choosers == 1 && (after.mover == tree_.us()) == (side == Side::ours);
    const std::uint32_t resistance =
        after.ending != nullptr || moves_again ? 0 : std::min(proof::resistance_of(after) / 16, most);
    const bool loses = !moves_again && after.win != nullptr;
    ranks[cell] = rank(loses ? Promise::fails : Promise::ordinary,
                       (most - resistance) << 10U | history_[slot_of(node.shape, cell)] >> 11U, cell);
  }
}

RankedCells MoveOrder::of(const Node& node) {
  if (plies_.size() <= node.place.ply) plies_.resize(node.place.ply + 1);
  Ply& ply = plies_[node.place.ply];
  const std::size_t cells = node.shape.cells();
  if (ply.ranks.size() < cells) ply.ranks.resize(cells);
  const std::span<std::uint64_t> ranks = std::span(ply.ranks).first(cells);
  const auto rank_in = [killer = ply.killer, history = history_.data()](std::size_t slot, std::size_t cell) {
    return rank(slot == killer ? Promise::killer : Promise::ordinary, history[slot], cell);
  };
  ply.priors.clear();
  if (node.shape.is_one_turn()) {
    // At the last ply, asking would take as long as the leaves that it saves.
    if (settings_.has_policy && node.depth > 1 && cells > 1) tree_.rate_moves(node.place, ply.priors);
    const Role role = node.shape.role_on_turn();
    const std::size_t first = node.shape.mover() == Side::ours ? 0 : slots;
    const std::span<const Move> moves = node.shape.moves_on_turn();
    for (std::size_t cell = 0; cell < cells; ++cell)
      ranks[cell] = rank_in(first + hash_of(role, moves[cell]) % slots, cell);
    for (std::size_t cell = 0; cell < ply.priors.size(); ++cell) {
      constexpr float finest = 1U << 27U;
      ranks[cell] = rank(static_cast<Promise>(ranks[cell] >> 60U),
                         static_cast<std::uint32_t>(ply.priors[cell] * finest), cell);
    }
  } else {
    for (std::size_t cell = 0; cell < cells; ++cell) ranks[cell] = rank_in(slot_of(node.shape, cell), cell);
  }
  if (node.hint && *node.hint < cells) ranks[*node.hint] = rank(Promise::hinted, 0, *node.hint);
  if (cells == 1 || node.shape.outcomes() > 1 || cells > tree_.lanes()) return RankedCells(ranks);

  if (counts_replies_ && node.depth > shallow) rank_by_replies(node, ranks);
  if (!tree_.has_lanes()) {
    if (node.depth >= deep || tree_.has_costly_leaves()) rank_known_children(node, ranks);
  } else if (node.depth <= shallow && cells >= many_children &&
             node.window.seen_by(node.shape.mover()).beta < top && !tree_.has_costly_leaves()) {
    // Near the leaves, reading many children out of the lanes costs more than searching the one that cuts
    // off.
    tree_.make_alone(node.place.child(~static_cast<std::uint32_t>(std::ranges::max(ranks))));
  } else {
    rank_known_children(node, ranks);
  }
  return RankedCells(ranks);
}

std::size_t MoveOrder::reduction(const Node& node, std::size_t cell) const {
  constexpr float most = 6;
  constexpr float least_prior = 1e-12F;
  const Ply& ply = plies_[node.place.ply];
  if (settings_.reductions == 0 || ply.priors.empty() || slot_of(node.shape, cell) == ply.killer) return 0;
  const float gap = std::max(-rounded_log(std::max(ply.priors[cell], least_prior)), 0.0F);
  return std::min(static_cast<std::size_t>(std::min(gap / settings_.reductions, most)), node.depth - 1);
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
