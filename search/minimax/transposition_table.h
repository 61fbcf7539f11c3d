#pragma once

#include <optional>

#include "search/memory/bucket_table.h"
#include "search/minimax/bounds.h"

namespace ludex::minimax {

// Threads may share it between one call of `begin_search` or `forget` and the next.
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
  void forget() { salt_ += 0xD1B5'4A32'D192'ED03ULL; }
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
    Bounds bounds;
    std::uint16_t best = no_best;
    std::uint16_t depth : 10 = 0;
    std::uint16_t generation : 6 = 0;
  };

  [[nodiscard]] std::uint64_t stored(std::uint64_t key) const { return key + salt_; }
  [[nodiscard]] std::uint64_t stored(std::uint64_t key, std::size_t depth) const {
    return stored(key) + (depth + 1) * 0x9E37'79B9'7F4A'7C15ULL;
  }

  template <class Change>
  void store(std::uint64_t key, std::size_t depth, const Change& change);

  Reuse reuse_;
  BucketTable<Entry> buckets_;
  unsigned generation_ = 0;
  // It is not 0, since on the relational engine that is the key of the state without facts.
  std::uint64_t salt_ = 0x2545'F491'4F6C'DD1DULL;
};

}  // namespace ludex::minimax
