#pragma once

#include <algorithm>
#include <array>
#include <cstdint>
#include <utility>

#include "search/memory/block_source.h"

namespace ludex {

// The memory of a hash table whose entries may be pushed out. It grows by linear hashing (Litwin, 1980), a
// bucket at a time, so it is never cleared or rehashed as a whole, and a small search touches little memory.
// An entry's `key` is 0 if it is empty. Its lowest 8 bits follow from its bucket, so they may hold other
// things.
template <class Entry>
class BucketTable {
 public:
  using Bucket = std::array<Entry, 4>;

  explicit BucketTable(std::size_t bytes)
      : most_buckets_(std::max<std::size_t>(bytes / BlockSource::block_bytes, 1) * buckets_per_block) {
    add_block();
  }

  [[nodiscard]] Bucket& bucket_for(std::uint64_t key) const {
    const std::size_t index = key & (2 * round_ - 1);
    return bucket(index - (index < buckets_ ? 0 : round_));
  }
  void prefetch(std::uint64_t key) const {
    const Bucket& wanted = bucket_for(key);
    __builtin_prefetch(&wanted.front());
    __builtin_prefetch(&wanted.back());
  }
  [[nodiscard]] std::size_t bytes() const { return blocks_.size() * BlockSource::block_bytes; }

  // Adds a bucket, unless the memory is used up. That may move entries.
  void grow() {
    if (buckets_ == most_buckets_) return;
    if (buckets_ % buckets_per_block == 0) add_block();
    Bucket& added = bucket(buckets_);
    std::size_t moved = 0;
    for (Entry& entry : bucket(buckets_ - round_)) {
      if ((entry.key & round_) != 0) added[moved++] = std::exchange(entry, {});
    }
    if (++buckets_ == 2 * round_) round_ = buckets_;
  }

 private:
  static constexpr std::size_t buckets_per_block = BlockSource::block_bytes / sizeof(Bucket);
  static_assert(sizeof(Bucket) == 64 || sizeof(Bucket) == 128);

  [[nodiscard]] Bucket& bucket(std::size_t index) const {
    return blocks_[index / buckets_per_block][index % buckets_per_block];
  }
  void add_block() {
    blocks_.push_back(reinterpret_cast<Bucket*>(memory_.take()));
    std::uninitialized_value_construct_n(blocks_.back(), buckets_per_block);
  }

  BlockSource memory_;
  std::vector<Bucket*> blocks_;
  std::size_t most_buckets_;
  std::size_t buckets_ = buckets_per_block;
  std::size_t round_ = buckets_per_block;  // the largest power of two that is at most buckets_
};

}  // namespace ludex
