#pragma once

#include <array>
#include <bit>

#include "search/memory/bucket_table.h"

namespace ludex::proof {

// For the prover and then for its opponents: about how many leaves must go their way for them to win. These
// are the proof and disproof numbers. Once one is 0, the other is at least `infinite`, and its excess
// describes the proof.
using ProofNumbers = std::array<std::uint32_t, 2>;

inline constexpr std::uint32_t infinite = 1U << 29U;

inline bool is_decided(ProofNumbers numbers) { return numbers[0] == 0 || numbers[1] == 0; }

// Of the entries in a bucket, it gives up the one that took the least work. Threads may share it.
class ProofTable {
 public:
  explicit ProofTable(std::size_t bytes) : buckets_(bytes) {}

  void prefetch(std::uint64_t key) const { buckets_.prefetch(key); }

  [[nodiscard]] std::optional<ProofNumbers> find(std::uint64_t key) const {
    const std::optional<Entry> entry = buckets_.find(key);
    return entry ? std::optional(entry->numbers()) : std::nullopt;
  }

  void remember(std::uint64_t key, ProofNumbers numbers, std::uint64_t work) {
    const auto changed = [&](std::optional<Entry> earlier) {
      // Another thread may have been quicker.
      if (earlier && is_decided(earlier->numbers())) return *earlier;
      const std::uint64_t logarithm = std::min<std::uint64_t>(std::bit_width(work) / 2, 15);
      return Entry{std::max(earlier ? earlier->work() : 0, logarithm) << 60U |
                   std::uint64_t{numbers[1]} << 30U | numbers[0]};
    };
    buckets_.update(key, changed, [](Entry held) { return held.work(); });
  }

 private:
  struct Entry {
    std::uint64_t bits = 0;

    [[nodiscard]] std::uint64_t work() const { return bits >> 60U; }
    [[nodiscard]] ProofNumbers numbers() const {
      return {static_cast<std::uint32_t>(bits) % (2 * infinite),
              static_cast<std::uint32_t>(bits >> 30U) % (2 * infinite)};
    }
  };

  BucketTable<Entry> buckets_;
};

}  // namespace ludex::proof
