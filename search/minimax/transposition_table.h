#pragma once

#include <array>
#include <memory>
#include <optional>
#include <vector>

#include "search/minimax/bounds.h"

namespace ludex::minimax {

// The transposition table. It grows by linear hashing (Litwin, 1980), a bucket at a time, so it is never
// cleared or rehashed as a whole, and a small search touches little memory.
class TranspositionTable {
 public:
  static constexpr std::size_t deepest = 1000;

  // Which earlier results may stand in for a search.
  enum class Reuse : std::uint8_t {
    moves_only,  // none
    same_depth,  // only those that leave the value just what a search to that depth gives
    any_deeper,
  };

  struct Memory {
    bool found = false;
    Bounds bounds = {};
    std::optional<std::size_t> best = {};  // a cell of the state's Step
  };

  TranspositionTable(std::size_t bytes, Reuse reuse);

  // Entries from before this call are the first to be replaced.
  void begin_search() { generation_ = (generation_ + 1) % generations; }
  void prefetch(std::uint64_t key) const { __builtin_prefetch(&bucket(index_of(stored(key)))); }

  [[nodiscard]] Memory recall(std::uint64_t key, std::size_t depth) const;
  void remember(std::uint64_t key, std::size_t depth, const Bounds& bounds, std::optional<std::size_t> best);

  [[nodiscard]] std::optional<Value> recall_leaf(std::uint64_t key) const;
  void remember_leaf(std::uint64_t key, Value value);

  [[nodiscard]] std::size_t bytes() const { return chunks_.size() * sizeof(Chunk); }

 private:
  static constexpr unsigned generations = 64;
  static constexpr std::uint16_t no_best = 0xFFFF;

  struct Entry {
    std::uint64_t key = 0;  // 0 if empty
    Bounds bounds;
    std::uint16_t best = no_best;
    std::uint16_t depth : 10 = 0;
    std::uint16_t generation : 6 = 0;
  };
  struct alignas(64) Bucket {
    std::array<Entry, 4> entries;
  };
  static constexpr std::size_t buckets_per_chunk = 512;
  using Chunk = std::array<Bucket, buckets_per_chunk>;

  // The state without facts has the key 0.
  static std::uint64_t stored(std::uint64_t key) { return key + 0x2545'F491'4F6C'DD1DULL; }
  static std::uint64_t stored(std::uint64_t key, std::size_t depth) {
    return stored(key) + (depth + 1) * 0x9E37'79B9'7F4A'7C15ULL;
  }

  [[nodiscard]] std::size_t index_of(std::uint64_t key) const {
    const std::size_t index = key & (2 * round_ - 1);
    return index < buckets_ ? index : index - round_;
  }
  [[nodiscard]] Bucket& bucket(std::size_t index) const {
    return (*chunks_[index / buckets_per_chunk])[index % buckets_per_chunk];
  }
  [[nodiscard]] Entry* find(std::uint64_t key) const;
  Entry& claim(std::uint64_t key, std::size_t depth);
  void split_a_bucket();

  Reuse reuse_;
  std::size_t most_buckets_;
  std::vector<std::unique_ptr<Chunk>> chunks_;
  std::size_t buckets_ = buckets_per_chunk;
  std::size_t round_ = buckets_per_chunk;  // the largest power of two that is at most buckets_
  unsigned generation_ = 0;
};

}  // namespace ludex::minimax
