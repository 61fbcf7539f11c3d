#pragma once

#include <cstddef>
#include <cstdint>
#include <new>
#include <span>
#include <string_view>
#include <vector>

// A network's arithmetic. Each sum has one order, and no product is fused with it, so every instruction set
// gives the same bits.
namespace ludex::net {

// Rows are a multiple of this wide.
inline constexpr std::size_t row_block = 32;

// Keeps a vector's loads within cache lines.
template <class Item>
struct LineAllocator {
  using value_type = Item;
  static constexpr std::align_val_t line{64};

  LineAllocator() = default;
  template <class Other>
  explicit LineAllocator(const LineAllocator<Other>& /*other*/) {}

  Item* allocate(std::size_t count) { return static_cast<Item*>(::operator new(count * sizeof(Item), line)); }
  void deallocate(Item* items, std::size_t /*count*/) { ::operator delete(items, line); }
  friend bool operator==(const LineAllocator&, const LineAllocator&) = default;
};

using Floats = std::vector<float, LineAllocator<float>>;
// Whole numbers of 1 / fixed_one. Their sums are exact, so a row can be taken out again.
using FixedPoints = std::vector<std::int16_t, LineAllocator<std::int16_t>>;
inline constexpr float fixed_one = 512;

// An entry of a sparse vector.
struct ScaledRow {
  std::uint32_t row = 0;
  float scale = 1;

  friend bool operator==(const ScaledRow&, const ScaledRow&) = default;
};
using ScaledRows = std::span<const ScaledRow>;

struct AdamStep {
  static constexpr float momentum = 0.9F;
  static constexpr float memory = 0.995F;
  static constexpr float least_root = 1e-6F;
  // Keeps the moments of a weight that has no gradient from becoming subnormal, which is slow.
  static constexpr float trickle = 1e-15F;

  float rate = 0;
  float kept = 1;  // the share of each weight that its decay leaves
};

struct Kernels {
  std::string_view name;
  // sum = start + each of the rows, times its scale. A null start is zero.
  void (*sum_rows)(const float* matrix, std::size_t width, ScaledRows rows, const float* start, float* sum);
  // Adds the vector, times its scale, to each of the rows.
  void (*add_to_rows)(float* matrix, std::size_t width, ScaledRows rows, const float* vector);
  // Each of the rows' dot product with the vector, without its scale.
  void (*dot_rows)(const float* matrix, std::size_t width, ScaledRows rows, const float* vector, float* dots);
  // Zeroes what is negative, lists what is positive, and returns how much that is.
  std::size_t (*rectify)(float* vector, std::size_t width, ScaledRow* positive);
  // Changes `sums` by these rows, and gives them as floats too.
  void (*update_sums)(const std::int16_t* matrix, std::size_t width, std::span<const std::uint32_t> added,
                      std::span<const std::uint32_t> removed, std::int16_t* sums, float* floats);
  // AdamW (Loshchilov and Hutter, 2019). It zeroes the gradient.
  void (*adam)(const AdamStep& step, std::size_t count, float* gradient, float* mean, float* square,
               float* weights);
};

// Those that this processor can run, the fastest first.
const std::vector<Kernels>& available_kernels();
inline const Kernels& fastest_kernels() { return available_kernels().front(); }

}  // namespace ludex::net
