#pragma once

#include <cstddef>
#include <cstdlib>
#include <memory>
#include <span>
#include <vector>

namespace ludex {

// Blocks of memory for trees and tables, which live as long as it does. After the first few they come in huge
// pages, since a search that jumps about its memory otherwise waits for page faults and address translation.
class BlockSource {
 public:
  static constexpr std::size_t block_bytes = std::size_t{1} << 16U;

  // It is aligned to a cache line, and not cleared.
  std::byte* take();

 private:
  struct Release {
    void operator()(std::byte* slab) const { std::free(slab); }
  };

  std::vector<std::unique_ptr<std::byte, Release>> slabs_;
  std::span<std::byte> room_;
};

}  // namespace ludex
