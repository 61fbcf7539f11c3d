#pragma once

#include <algorithm>
#include <atomic>
#include <cstddef>
#include <deque>
#include <memory>
#include <mutex>
#include <span>
#include <type_traits>
#include <vector>

#include "search/memory/block_source.h"

namespace ludex {

// Memory for many small objects that die together. Its blocks are used again and not given back to the
// system, which would take time out of a move; the standard monotonic resource cannot do that, nor keep to a
// cap.
class BlockMemory {
  using Block = std::unique_ptr<std::byte[]>;  // NOLINT(*-avoid-c-arrays): unlike a vector, it is not zeroed

 public:
  // One thread's way into it. It has a cache line to itself.
  class alignas(64) Arena {
   public:
    explicit Arena(BlockMemory& memory) : memory_(memory) {}

    template <class T>
    T* allocate(std::size_t count = 1) {
      static_assert(std::is_trivially_destructible_v<T> && alignof(T) <= alignment);
      T* items = reinterpret_cast<T*>(take(count * sizeof(T)));
      std::uninitialized_value_construct_n(items, count);
      return items;
    }
    // Null for null. `room` is for that many more.
    template <class T>
    T* copy(const T* items, std::size_t count, std::size_t room = 0) {
      static_assert(std::is_trivially_copy_constructible_v<T> && alignof(T) <= alignment);
      if (items == nullptr) return nullptr;
      T* copies = reinterpret_cast<T*>(take((count + room) * sizeof(T)));
      std::uninitialized_value_construct_n(std::uninitialized_copy_n(items, count, copies), room);
      return copies;
    }
    // The bytes are not cleared.
    std::byte* take(std::size_t bytes) {
      bytes = (bytes + alignment - 1) / alignment * alignment;
      if (bytes > room_.size()) return memory_.take_fresh(bytes, room_);
      std::byte* start = room_.data();
      room_ = room_.subspan(bytes);
      return start;
    }

   private:
    friend BlockMemory;

    BlockMemory& memory_;
    std::span<std::byte> room_;
  };

  Arena& add_arena() { return arenas_.emplace_back(*this); }
  // Of the present generation.
  [[nodiscard]] std::size_t bytes() const { return bytes_; }
  // What has been allocated so far stays valid until release_old, so that the live part can be copied. No
  // other thread may be at work during either.
  void begin_generation();
  void release_old();

 private:
  static constexpr std::size_t block_bytes = BlockSource::block_bytes;
  static constexpr std::size_t alignment = 8;

  std::byte* take_fresh(std::size_t bytes, std::span<std::byte>& room);

  std::deque<Arena> arenas_;
  std::mutex taking_;
  std::atomic<std::size_t> bytes_ = 0;
  BlockSource source_;
  std::vector<std::byte*> blocks_, old_blocks_, spare_blocks_;
  std::vector<Block> large_, old_large_;
};

}  // namespace ludex
