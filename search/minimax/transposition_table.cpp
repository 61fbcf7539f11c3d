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

TranspositionTable::TranspositionTable(std::size_t bytes, Reuse reuse)
    : reuse_(reuse), most_buckets_(std::max<std::size_t>(bytes / sizeof(Chunk), 1) * buckets_per_chunk) {
  chunks_.push_back(std::make_unique<Chunk>());
}

TranspositionTable::Entry* TranspositionTable::find(std::uint64_t key) const {
  for (Entry& entry : bucket(index_of(key)).entries) {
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
    if (buckets_ < most_buckets_) split_a_bucket();
    const auto worth = [&](const Entry& held) -> std::size_t {
      if (held.key == 0) return 0;
      return 1 + held.depth + (held.generation == generation_ ? deepest : 0);
    };
    entry = &*std::ranges::min_element(bucket(index_of(key)).entries, {}, worth);
    *entry = {};
    entry->key = key;
  }
  entry->depth = depth & 0x3FFU;
  entry->generation = generation_ & 0x3FU;
  return *entry;
}

void TranspositionTable::split_a_bucket() {
  if (buckets_ % buckets_per_chunk == 0) chunks_.push_back(std::make_unique<Chunk>());
  Bucket& added = bucket(buckets_);
  std::size_t moved = 0;
  for (Entry& entry : bucket(buckets_ - round_).entries) {
    if ((entry.key & round_) != 0) added.entries[moved++] = std::exchange(entry, {});
  }
  if (++buckets_ == 2 * round_) round_ = buckets_;
}

}  // namespace ludex::minimax
