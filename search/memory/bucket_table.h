#pragma once

#include <algorithm>
#include <array>
#include <atomic>
#include <bit>
#include <cstdint>
#include <mutex>
#include <optional>

#include "search/memory/block_source.h"

namespace ludex {

// A hash table whose entries may be pushed out. It grows by linear hashing (Litwin, 1980), a few buckets at a
// time, so it is never cleared or rehashed as a whole, and a small search touches little memory.
//
// Threads share it without locks (Hyatt and Mann, 2002): the high half of a stored key is mixed with a hash
// of its entry, so an entry that two threads wrote at once is not found. A race can only lose entries.
//
// Keys are hashes, and never 0.
template <class Entry>
class BucketTable {
 public:
  explicit BucketTable(std::size_t bytes)
      : most_blocks_(
            std::clamp<std::size_t>(bytes / BlockSource::block_bytes, 1, low_half / buckets_per_block)),
        blocks_(std::make_unique_for_overwrite<Bucket*[]>(most_blocks_)) {
    add_block(0);
  }

  void prefetch(std::uint64_t key) const {
    const Bucket& wanted = bucket_for(key);
    __builtin_prefetch(&wanted.front());
    if (sizeof(Bucket) > 64) __builtin_prefetch(&wanted.back());
  }
  [[nodiscard]] std::size_t bytes() const {
    return (buckets_ + buckets_per_block - 1) / buckets_per_block * BlockSource::block_bytes;
  }

  [[nodiscard]] std::optional<Entry> find(std::uint64_t key) const {
    for (const Cell& cell : bucket_for(key)) {
      if (cell.may_hold(key)) return cell.entry_for(key);
    }
    return std::nullopt;
  }

  // Stores change(the key's entry, if it has one). A new key replaces the entry of least worth(entry).
  template <class Change, class Worth>
  void update(std::uint64_t key, const Change& change, const Worth& worth) {
    Bucket& bucket = bucket_for(key);
    for (Cell& cell : bucket) {
      if (cell.may_hold(key)) return cell.write(key, change(cell.entry_for(key)));
    }
    const auto cell_worth = [&](const Cell& cell) {
      return cell.is_empty() ? 0 : 1 + worth(std::bit_cast<Entry>(cell.read()));
    };
    std::ranges::min_element(bucket, {}, cell_worth)->write(key, change(std::optional<Entry>()));
    // With two entries to a bucket, the few that are pushed out cost less than more memory would.
    if ((key >> 32U) % (2 * buckets_per_step) == 0) grow();
  }

 private:
  static constexpr std::uint64_t low_half = 0xFFFF'FFFF;
  using Words = std::array<std::uint64_t, sizeof(Entry) / 8>;
  static_assert(std::has_unique_object_representations_v<Entry> && sizeof(Entry) == sizeof(Words));

  struct Cell {
    std::atomic<std::uint64_t> check;
    std::array<std::atomic<std::uint64_t>, sizeof(Entry) / 8> words;

    static std::uint64_t check_for(std::uint64_t key, const Words& held) {
      std::uint64_t hash = 0;
      for (const std::uint64_t word : held) hash = (std::rotl(hash, 32) ^ word) * 0x9E37'79B9'7F4A'7C15ULL;
      return key ^ (hash & ~low_half);
    }
    [[nodiscard]] std::uint64_t read_check() const { return check.load(std::memory_order_relaxed); }
    [[nodiscard]] bool is_empty() const { return read_check() == 0; }
    [[nodiscard]] bool may_hold(std::uint64_t key) const { return ((read_check() ^ key) & low_half) == 0; }
    [[nodiscard]] Words read() const {
      Words held;
      for (std::size_t index = 0; index < held.size(); ++index)
        held[index] = words[index].load(std::memory_order_relaxed);
      return held;
    }
    [[nodiscard]] std::optional<Entry> entry_for(std::uint64_t key) const {
      const Words held = read();
      return read_check() == check_for(key, held) ? std::optional(std::bit_cast<Entry>(held)) : std::nullopt;
    }
    void put(std::uint64_t new_check, const Words& held) {
      check.store(new_check, std::memory_order_relaxed);
      for (std::size_t index = 0; index < held.size(); ++index)
        words[index].store(held[index], std::memory_order_relaxed);
    }
    void write(std::uint64_t key, const Entry& entry) {
      const auto held = std::bit_cast<Words>(entry);
      put(check_for(key, held), held);
    }
  };
  using Bucket = std::array<Cell, 4>;
  static_assert(sizeof(Bucket) == 64 || sizeof(Bucket) == 128);

  static constexpr std::size_t buckets_per_block = BlockSource::block_bytes / sizeof(Bucket);
  // Every thread reads the number of buckets, so it should seldom change.
  static constexpr std::size_t buckets_per_step = 128;

  [[nodiscard]] Bucket& bucket(std::size_t index) const {
    return blocks_[index / buckets_per_block][index % buckets_per_block];
  }
  [[nodiscard]] Bucket& bucket_for(std::uint64_t key) const {
    const std::size_t buckets = buckets_.load(std::memory_order_acquire);
    const std::size_t mask = ~std::size_t{0} >> std::countl_zero(buckets);
    const std::size_t index = key & mask;
    return bucket(index < buckets ? index : index & mask >> 1U);
  }
  void add_block(std::size_t index) {
    blocks_[index] = reinterpret_cast<Bucket*>(memory_.take());
    std::uninitialized_value_construct_n(blocks_[index], buckets_per_block);
  }

  [[gnu::noinline]] void grow() {
    const std::size_t most = most_blocks_ * buckets_per_block;
    if (buckets_ == most) return;
    const std::unique_lock lock(growing_, std::try_to_lock);
    const std::size_t first = buckets_;
    if (!lock || first == most) return;
    if (first % buckets_per_block == 0) add_block(first / buckets_per_block);
    const std::size_t round = std::bit_floor(first);
    for (std::size_t index = first; index < first + buckets_per_step; ++index) {
      Cell* room = bucket(index).data();
      for (Cell& cell : bucket(index - round)) {
        const std::uint64_t check = cell.read_check();
        if ((check & round) == 0) continue;
        room++->put(check, cell.read());
        cell.put(0, {});
      }
    }
    buckets_.store(first + buckets_per_step, std::memory_order_release);
  }

  std::size_t most_blocks_;
  std::unique_ptr<Bucket*[]> blocks_;  // NOLINT(modernize-avoid-c-arrays): only those in use are touched
  std::atomic<std::size_t> buckets_ = buckets_per_block;
  std::mutex growing_;
  BlockSource memory_;
};

}  // namespace ludex
