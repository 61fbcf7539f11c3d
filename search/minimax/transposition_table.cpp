#include "search/minimax/transposition_table.h"

#include <utility>

#include "base/assert.h"

namespace ludex::minimax {
namespace {

// The proofs that need at most this many steps, and nothing else.
Bounds proofs_in(const Bounds& bounds, std::size_t steps) {
  Bounds proofs;
  if (bounds.floor_height <= steps) {
    proofs.lower = proofs.floor = bounds.floor;
    proofs.floor_height = bounds.floor_height;
  }
  if (bounds.ceiling_height <= steps) {
    proofs.upper = proofs.ceiling = bounds.ceiling;
    proofs.ceiling_height = bounds.ceiling_height;
  }
  return proofs;
}

constexpr std::size_t any_height = 0xFFFF;

}  // namespace

template <class Change>
void TranspositionTable::store(std::uint64_t key, std::size_t depth, const Change& change) {
  const auto changed = [&](std::optional<Entry> earlier) {
    Entry entry = earlier.value_or(Entry{});
    entry.depth = depth & 0x3FFU;
    entry.generation = generation_ & 0x3FU;
    change(entry);
    return entry;
  };
  buckets_.update(key, changed, [&](const Entry& held) {
    return held.depth + (held.generation == generation_ ? deepest : 0);
  });
}

TranspositionTable::Memory TranspositionTable::recall(std::uint64_t key, std::size_t depth) const {
  const std::optional<Entry> entry = buckets_.find(stored(key));
  if (!entry) return {};
  Memory memory{true};
  if (entry->best != no_best) memory.best = entry->best;
  if (reuse_ == Reuse::any_deeper) {
    memory.bounds = entry->depth >= depth ? entry->bounds : proofs_in(entry->bounds, any_height);
  } else if (reuse_ == Reuse::same_depth) {
    memory.bounds = proofs_in(entry->bounds, depth);
    if (const auto same = buckets_.find(stored(key, depth)))
      memory.bounds = same->bounds.within(memory.bounds);
  }
  return memory;
}

void TranspositionTable::remember(std::uint64_t key, std::size_t depth, const Bounds& bounds,
                                  std::optional<std::size_t> best) {
  LUDEX_SLOW_ASSERT(bounds.is_ordered() && depth <= deepest);
  if (reuse_ == Reuse::same_depth)
    store(stored(key, depth), depth, [&](Entry& entry) { entry.bounds = bounds; });
  store(stored(key), depth, [&](Entry& entry) {
    const Bounds earlier = std::exchange(entry.bounds, bounds);
    entry.bounds.add_proofs(earlier);
    if (best && *best < no_best) entry.best = static_cast<std::uint16_t>(*best);
  });
}

std::optional<Value> TranspositionTable::recall_leaf(std::uint64_t key) const {
  const std::optional<Entry> entry =
      reuse_ == Reuse::moves_only ? std::nullopt : buckets_.find(stored(key, 0));
  return entry ? std::optional(entry->bounds.lower) : std::nullopt;
}

void TranspositionTable::remember_leaf(std::uint64_t key, Value value) {
  if (reuse_ != Reuse::moves_only)
    store(stored(key, 0), 0, [&](Entry& entry) { entry.bounds = Bounds::estimated(value); });
}

}  // namespace ludex::minimax
