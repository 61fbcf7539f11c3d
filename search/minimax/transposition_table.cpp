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

TranspositionTable::Entry* TranspositionTable::find(std::uint64_t key) const {
  for (Entry& entry : buckets_.bucket_for(key)) {
    if (entry.key == key) return &entry;
  }
  return nullptr;
}

TranspositionTable::Memory TranspositionTable::recall(std::uint64_t key, std::size_t depth) const {
  const Entry* entry = find(stored(key));
  if (entry == nullptr) return {};
  Memory memory{true};
  if (entry->best != no_best) memory.best = entry->best;
  if (reuse_ == Reuse::any_deeper) {
    memory.bounds = entry->depth >= depth ? entry->bounds : proofs_in(entry->bounds, any_height);
  } else if (reuse_ == Reuse::same_depth) {
    memory.bounds = proofs_in(entry->bounds, depth);
    if (const Entry* same = find(stored(key, depth))) memory.bounds = same->bounds.within(memory.bounds);
  }
  return memory;
}

void TranspositionTable::remember(std::uint64_t key, std::size_t depth, const Bounds& bounds,
                                  std::optional<std::size_t> best) {
  LUDEX_SLOW_ASSERT(bounds.is_ordered() && depth <= deepest);
  if (reuse_ == Reuse::same_depth) claim(stored(key, depth), depth).bounds = bounds;
  Entry& entry = claim(stored(key), depth);
  const Bounds earlier = std::exchange(entry.bounds, bounds);
  entry.bounds.add_proofs(earlier);
  if (best && *best < no_best) entry.best = static_cast<std::uint16_t>(*best);
}

std::optional<Value> TranspositionTable::recall_leaf(std::uint64_t key) const {
  const Entry* entry = reuse_ == Reuse::moves_only ? nullptr : find(stored(key, 0));
  return entry != nullptr ? std::optional(entry->bounds.lower) : std::nullopt;
}

void TranspositionTable::remember_leaf(std::uint64_t key, Value value) {
  if (reuse_ != Reuse::moves_only) claim(stored(key, 0), 0).bounds = Bounds::estimated(value);
}

TranspositionTable::Entry& TranspositionTable::claim(std::uint64_t key, std::size_t depth) {
  Entry* entry = find(key);
  if (entry == nullptr) {
    // With a bucket for each entry, hardly any is pushed out before the memory is used up.
    buckets_.grow();
    const auto worth = [&](const Entry& held) -> std::size_t {
      if (held.key == 0) return 0;
      return 1 + held.depth + (held.generation == generation_ ? deepest : 0);
    };
    entry = &*std::ranges::min_element(buckets_.bucket_for(key), {}, worth);
    *entry = {};
    entry->key = key;
  }
  entry->depth = depth & 0x3FFU;
  entry->generation = generation_ & 0x3FU;
  return *entry;
}

}  // namespace ludex::minimax
