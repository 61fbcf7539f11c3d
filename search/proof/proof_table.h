#pragma once

#include <array>
#include <bit>

#include "search/memory/bucket_table.h"

namespace ludex::proof {

// For the prover and then for its opponents: about how many leaves must go their way for them to win. These
// are the proof and disproof numbers. Once one is 0, the other is `infinite` plus the steps that the win
// takes.
using ProofNumbers = std::array<std::uint32_t, 2>;

inline constexpr std::uint32_t infinite = 1U << 30U;

// Of the entries in a bucket, it gives up the one that took the least work.
class ProofTable {
 public:
  explicit ProofTable(std::size_t bytes) : buckets_(bytes) {}

  void prefetch(std::uint64_t key) const { buckets_.prefetch(key); }

  [[nodiscard]] const ProofNumbers* find(std::uint64_t key) const {
    const Entry* entry = entry_for(key);
    return entry != nullptr ? &entry->numbers : nullptr;
  }

  void remember(std::uint64_t key, ProofNumbers numbers, std::uint64_t work) {
    Entry* entry = entry_for(key);
    const std::uint64_t earlier = entry != nullptr ? entry->key & work_bits : 0;
    if (entry == nullptr) {
      buckets_.grow();
      entry = &*std::ranges::min_element(buckets_.bucket_for(key), {},
                                         [](const Entry& held) { return held.key & work_bits; });
    }
    *entry = {(key & ~work_bits) | std::max<std::uint64_t>(earlier, std::bit_width(work | 1U)), numbers};
  }

 private:
  static constexpr std::uint64_t work_bits = 0xFF;  // of a key, for the logarithm of the work

  struct Entry {
    std::uint64_t key = 0;
    ProofNumbers numbers = {};
  };

  [[nodiscard]] Entry* entry_for(std::uint64_t key) const {
    for (Entry& entry : buckets_.bucket_for(key)) {
      if ((entry.key ^ key) <= work_bits && entry.key != 0) return &entry;
    }
    return nullptr;
  }

  BucketTable<Entry> buckets_;
};

}  // namespace ludex::proof
