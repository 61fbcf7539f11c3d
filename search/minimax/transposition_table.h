#pragma once

#include <optional>

#include "search/memory/bucket_table.h"
#include "search/minimax/bounds.h"

namespace ludex::minimax {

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

  TranspositionTable(std::size_t bytes, Reuse reuse) : reuse_(reuse), buckets_(bytes) {}

  // Entries from before this call are the first to be replaced.
  void begin_search() { generation_ = (generation_ + 1) % generations; }
  void prefetch(std::uint64_t key) const { buckets_.prefetch(stored(key)); }

  [[nodiscard]] Memory recall(std::uint64_t key, std::size_t depth) const;
  void remember(std::uint64_t key, std::size_t depth, const Bounds& bounds, std::optional<std::size_t> best);

  [[nodiscard]] std::optional<Value> recall_leaf(std::uint64_t key) const;
  void remember_leaf(std::uint64_t key, Value value);

  [[nodiscard]] std::size_t bytes() const { return buckets_.bytes(); }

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

  // On the relational engine, the state without facts has the key 0.
  static std::uint64_t stored(std::uint64_t key) { return key + 0x2545'F491'4F6C'DD1DULL; }
  static std::uint64_t stored(std::uint64_t key, std::size_t depth) {
    return stored(key) + (depth + 1) * 0x9E37'79B9'7F4A'7C15ULL;
  }

  [[nodiscard]] Entry* find(std::uint64_t key) const;
  Entry& claim(std::uint64_t key, std::size_t depth);

  Reuse reuse_;
  BucketTable<Entry> buckets_;
  unsigned generation_ = 0;
};

}  // namespace ludex::minimax
