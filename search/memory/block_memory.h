#pragma once

#include <algorithm>
#include <cstddef>
#include <memory>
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
  template <class T>
  std::span<T> allocate(std::size_t count) {
    static_assert(std::is_trivially_destructible_v<T> && alignof(T) <= alignment);
    T* items = reinterpret_cast<T*>(take(count * sizeof(T)));
    std::uninitialized_default_construct_n(items, count);
    return {items, count};
  }
  template <class T>
  std::span<std::remove_const_t<T>> copy(std::span<T> items) {
    const auto copies = allocate<std::remove_const_t<T>>(items.size());
    std::ranges::copy(items, copies.begin());
    return copies;
  }

  // Of the present generation.
  [[nodiscard]] std::size_t bytes() const { return bytes_; }
  // What has been allocated so far stays valid until release_old, so that the live part can be copied.
  void begin_generation();
  void release_old();

 private:
  static constexpr std::size_t block_bytes = BlockSource::block_bytes;
  static constexpr std::size_t alignment = 8;

  std::byte* take(std::size_t bytes) {
    bytes = (bytes + alignment - 1) / alignment * alignment;
    if (bytes > room_.size()) return take_fresh(bytes);
    std::byte* start = room_.data();
    room_ = room_.subspan(bytes);
    return start;
  }
  std::byte* take_fresh(std::size_t bytes);

  std::span<std::byte> room_;
  std::size_t bytes_ = 0;
  BlockSource source_;
  std::vector<std::byte*> blocks_, old_blocks_, spare_blocks_;
  std::vector<Block> large_, old_large_;
};

}  // namespace ludex
