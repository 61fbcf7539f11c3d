#include "search/memory/block_memory.h"

namespace ludex {

std::byte* BlockMemory::take_fresh(std::size_t bytes, std::span<std::byte>& room) {
  const std::scoped_lock lock(taking_);
  if (bytes > block_bytes / 2) {
    bytes_ += bytes;
    return large_.emplace_back(new std::byte[bytes]).get();
  }
  if (spare_blocks_.empty()) spare_blocks_.push_back(source_.take());
  blocks_.push_back(spare_blocks_.back());
  spare_blocks_.pop_back();
  bytes_ += block_bytes;
  room = std::span(blocks_.back(), block_bytes).subspan(bytes);
  return blocks_.back();
}

void BlockMemory::begin_generation() {
  release_old();
  old_blocks_.swap(blocks_);
  old_large_.swap(large_);
  for (Arena& arena : arenas_) arena.room_ = {};
  bytes_ = 0;
}

void BlockMemory::release_old() {
  std::ranges::copy(old_blocks_, std::back_inserter(spare_blocks_));
  old_blocks_.clear();
  old_large_.clear();
}

}  // namespace ludex
