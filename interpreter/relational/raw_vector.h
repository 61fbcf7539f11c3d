#pragma once

#include <algorithm>
#include <cstddef>
#include <utility>

namespace ludex::relational {

// A compact vector, whose address is in a place where machine code can read it.
template <class Item>
class RawVector {
 public:
  RawVector() = default;
  RawVector(const RawVector& other) { copy_from(other, other.size_); }
  RawVector(RawVector&& other) noexcept { swap(other); }
  RawVector& operator=(RawVector other) noexcept { return swap(other), *this; }
  ~RawVector() { delete[] data_; }

  [[nodiscard]] Item* const& data() const { return data_; }
  [[nodiscard]] std::size_t size() const { return size_; }
  Item& operator[](std::size_t index) const { return data_[index]; }
  void resize(std::size_t size) { copy_from(*this, size); }
  void assign(std::size_t size, Item item) {
    copy_from({}, size);
    std::fill_n(data_, size, item);
  }

 private:
  void swap(RawVector& other) noexcept {
    std::swap(data_, other.data_);
    std::swap(size_, other.size_);
  }
  void copy_from(const RawVector& source, std::size_t size) {
    Item* const items = new Item[size]();
    std::copy_n(source.data_, std::min(size, source.size_), items);
    delete[] std::exchange(data_, items);
    size_ = size;
  }

  Item* data_ = nullptr;
  std::size_t size_ = 0;
};

}  // namespace ludex::relational
