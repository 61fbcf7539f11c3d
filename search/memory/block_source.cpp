#include "search/memory/block_source.h"

#include <sys/mman.h>

#include <new>

namespace ludex {

std::byte* BlockSource::take() {
  constexpr std::size_t huge_page = std::size_t{1} << 21U;
  if (room_.empty()) {
    const bool is_huge = slabs_.size() >= huge_page / block_bytes;
    const std::size_t bytes = is_huge ? huge_page : block_bytes;
    void* const slab = std::aligned_alloc(is_huge ? huge_page : 64, bytes);
    if (slab == nullptr) throw std::bad_alloc();
    room_ = {slabs_.emplace_back(static_cast<std::byte*>(slab)).get(), bytes};
    // It is only advice, so a refusal does no harm.
    if (is_huge) madvise(slab, bytes, MADV_HUGEPAGE);
  }
  std::byte* const block = room_.data();
  room_ = room_.subspan(block_bytes);
  return block;
}

}  // namespace ludex
