#include "search/net/kernels.h"

#include <array>
#include <bit>

// Highway includes this file again for each instruction set.
#define HWY_DISABLED_TARGETS (HWY_SSSE3 | HWY_SSE4 | HWY_AVX3_DL)
#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "search/net/kernels.cpp"
#include <hwy/foreach_target.h>
#include <hwy/highway.h>

HWY_BEFORE_NAMESPACE();
namespace ludex::net::HWY_NAMESPACE {
namespace {

namespace hn = hwy::HWY_NAMESPACE;

// Four of these fit in a block of a row.
using Narrow = hn::CappedTag<float, row_block / 4>;
using Wide = hn::CappedTag<float, row_block / 2>;

template <class Tag>
void sum_rows_by(Tag tag, const float* matrix, std::size_t width, ScaledRows rows, const float* start,
                 float* sum) {
  const std::size_t lanes = hn::Lanes(tag);
  for (std::size_t first = 0; first < width; first += 4 * lanes) {
    auto a = hn::Zero(tag), b = a, c = a, d = a;
    if (start != nullptr) {
      a = hn::LoadU(tag, start + first);
      b = hn::LoadU(tag, start + first + lanes);
      c = hn::LoadU(tag, start + first + 2 * lanes);
      d = hn::LoadU(tag, start + first + 3 * lanes);
    }
    for (const ScaledRow& row : rows) {
      const float* const part = matrix + row.row * width + first;
      const auto scale = hn::Set(tag, row.scale);
      a = hn::Add(a, hn::Mul(scale, hn::LoadU(tag, part)));
      b = hn::Add(b, hn::Mul(scale, hn::LoadU(tag, part + lanes)));
      c = hn::Add(c, hn::Mul(scale, hn::LoadU(tag, part + 2 * lanes)));
      d = hn::Add(d, hn::Mul(scale, hn::LoadU(tag, part + 3 * lanes)));
    }
    hn::StoreU(a, tag, sum + first);
    hn::StoreU(b, tag, sum + first + lanes);
    hn::StoreU(c, tag, sum + first + 2 * lanes);
    hn::StoreU(d, tag, sum + first + 3 * lanes);
  }
}

void sum_rows(const float* matrix, std::size_t width, ScaledRows rows, const float* start, float* sum) {
  if (width % (2 * row_block) == 0) return sum_rows_by(Wide(), matrix, width, rows, start, sum);
  sum_rows_by(Narrow(), matrix, width, rows, start, sum);
}

void add_to_rows(float* matrix, std::size_t width, ScaledRows rows, const float* vector) {
  const Wide tag;
  for (const ScaledRow& row : rows) {
    float* const target = matrix + row.row * width;
    const auto scale = hn::Set(tag, row.scale);
    for (std::size_t block = 0; block < width; block += row_block) {
      for (std::size_t offset = 0; offset < row_block; offset += hn::Lanes(tag)) {
        const std::size_t at = block + offset;
        hn::StoreU(hn::Add(hn::LoadU(tag, target + at), hn::Mul(scale, hn::LoadU(tag, vector + at))), tag,
                   target + at);
      }
    }
  }
}

// Every instruction set keeps a sum for each column of a block, and adds those up by the same tree.
void dot_rows(const float* matrix, std::size_t width, ScaledRows rows, const float* vector, float* dots) {
  constexpr std::size_t quarter = row_block / 4;
  const Narrow tag;
  for (const ScaledRow& row : rows) {
    const float* const values = matrix + row.row * width;
    std::array<float, quarter> sums{};
    for (std::size_t column = 0; column < quarter; column += hn::Lanes(tag)) {
      auto a = hn::Zero(tag), b = a, c = a, d = a;
      for (std::size_t at = column; at < width; at += row_block) {
        const float* const x = values + at;
        const float* const y = vector + at;
        a = hn::Add(a, hn::Mul(hn::LoadU(tag, x), hn::LoadU(tag, y)));
        b = hn::Add(b, hn::Mul(hn::LoadU(tag, x + quarter), hn::LoadU(tag, y + quarter)));
        c = hn::Add(c, hn::Mul(hn::LoadU(tag, x + 2 * quarter), hn::LoadU(tag, y + 2 * quarter)));
        d = hn::Add(d, hn::Mul(hn::LoadU(tag, x + 3 * quarter), hn::LoadU(tag, y + 3 * quarter)));
      }
      hn::StoreU(hn::Add(hn::Add(a, b), hn::Add(c, d)), tag, sums.data() + column);
    }
    *dots++ = ((sums[0] + sums[4]) + (sums[2] + sums[6])) + ((sums[1] + sums[5]) + (sums[3] + sums[7]));
  }
}

std::size_t rectify(float* vector, std::size_t width, ScaledRow* positive) {
  const Wide tag;
  std::size_t count = 0;
  for (std::size_t first = 0; first < width; first += 64) {
    std::uint64_t found = 0;
    for (std::size_t offset = 0; offset < 64 && first + offset < width; offset += hn::Lanes(tag)) {
      const auto values = hn::LoadU(tag, vector + first + offset);
      const auto above = hn::Gt(values, hn::Zero(tag));
      hn::StoreU(hn::IfThenElseZero(above, values), tag, vector + first + offset);
      std::array<std::uint8_t, 8> bits{};
      hn::StoreMaskBits(tag, above, bits.data());
      for (std::size_t byte = 0; 8 * byte < hn::Lanes(tag); ++byte)
        found |= std::uint64_t{bits[byte]} << (offset + 8 * byte);
    }
    for (; found != 0; found &= found - 1) {
      const std::size_t at = first + static_cast<std::size_t>(std::countr_zero(found));
      positive[count++] = {static_cast<std::uint32_t>(at), vector[at]};
    }
  }
  return count;
}

template <class Tag>
void update_sums_by(Tag tag, const std::int16_t* matrix, std::size_t width,
                    std::span<const std::uint32_t> added, std::span<const std::uint32_t> removed,
                    std::int16_t* sums) {
  const std::size_t lanes = hn::Lanes(tag);
  for (std::size_t first = 0; first < width; first += 4 * lanes) {
    std::int16_t* const own = sums + first;
    auto a = hn::LoadU(tag, own), b = hn::LoadU(tag, own + lanes);
    auto c = hn::LoadU(tag, own + 2 * lanes), d = hn::LoadU(tag, own + 3 * lanes);
    for (const std::uint32_t row : added) {
      const std::int16_t* const part = matrix + row * width + first;
      a = hn::Add(a, hn::LoadU(tag, part));
      b = hn::Add(b, hn::LoadU(tag, part + lanes));
      c = hn::Add(c, hn::LoadU(tag, part + 2 * lanes));
      d = hn::Add(d, hn::LoadU(tag, part + 3 * lanes));
    }
    for (const std::uint32_t row : removed) {
      const std::int16_t* const part = matrix + row * width + first;
      a = hn::Sub(a, hn::LoadU(tag, part));
      b = hn::Sub(b, hn::LoadU(tag, part + lanes));
      c = hn::Sub(c, hn::LoadU(tag, part + 2 * lanes));
      d = hn::Sub(d, hn::LoadU(tag, part + 3 * lanes));
    }
    hn::StoreU(a, tag, own);
    hn::StoreU(b, tag, own + lanes);
    hn::StoreU(c, tag, own + 2 * lanes);
    hn::StoreU(d, tag, own + 3 * lanes);
  }
}

void update_sums(const std::int16_t* matrix, std::size_t width, std::span<const std::uint32_t> added,
                 std::span<const std::uint32_t> removed, std::int16_t* sums, float* floats) {
  // NOLINTNEXTLINE(bugprone-branch-clone): they are alike only for the narrowest vectors
  if (width % (4 * row_block) == 0) {
    update_sums_by(hn::CappedTag<std::int16_t, row_block>(), matrix, width, added, removed, sums);
  } else {
    update_sums_by(hn::CappedTag<std::int16_t, row_block / 4>(), matrix, width, added, removed, sums);
  }
  const Wide tag;
  const hn::Rebind<std::int16_t, Wide> shorts;
  const hn::Rebind<std::int32_t, Wide> ints;
  for (std::size_t at = 0; at < width; at += hn::Lanes(tag)) {
    const auto whole = hn::ConvertTo(tag, hn::PromoteTo(ints, hn::LoadU(shorts, sums + at)));
    hn::StoreU(hn::Mul(whole, hn::Set(tag, 1 / fixed_one)), tag, floats + at);
  }
}

void adam(const AdamStep& step, std::size_t count, float* gradient, float* mean, float* square,
          float* weights) {
  const Wide tag;
  const auto rate = hn::Set(tag, step.rate);
  const auto kept = hn::Set(tag, step.kept);
  for (std::size_t at = 0; at < count; at += hn::Lanes(tag)) {
    const auto slope = hn::Add(hn::LoadU(tag, gradient + at), hn::Set(tag, AdamStep::trickle));
    const auto first = hn::Add(hn::Mul(hn::LoadU(tag, mean + at), hn::Set(tag, AdamStep::momentum)),
                               hn::Mul(slope, hn::Set(tag, 1 - AdamStep::momentum)));
    const auto second = hn::Add(hn::Mul(hn::LoadU(tag, square + at), hn::Set(tag, AdamStep::memory)),
                                hn::Mul(hn::Mul(slope, slope), hn::Set(tag, 1 - AdamStep::memory)));
    const auto change =
        hn::Div(hn::Mul(first, rate), hn::Add(hn::Sqrt(second), hn::Set(tag, AdamStep::least_root)));
    hn::StoreU(hn::Sub(hn::Mul(hn::LoadU(tag, weights + at), kept), change), tag, weights + at);
    hn::StoreU(first, tag, mean + at);
    hn::StoreU(second, tag, square + at);
    hn::StoreU(hn::Zero(tag), tag, gradient + at);
  }
}

[[maybe_unused]] constexpr Kernels kernels_named(std::string_view name) {
  return {name, sum_rows, add_to_rows, dot_rows, rectify, update_sums, adam};
}

}  // namespace
}  // namespace ludex::net::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace ludex::net {

// Highway's own dispatch needs its shared library, which takes milliseconds to load in every command.
const std::vector<Kernels>& available_kernels() {
  static const std::vector<Kernels> all = [] {
    std::vector<Kernels> found;
#if HWY_TARGETS & HWY_AVX3
    if (__builtin_cpu_supports("avx512vl") && __builtin_cpu_supports("avx512dq") &&
        __builtin_cpu_supports("avx512bw"))
      found.push_back(N_AVX3::kernels_named("avx512"));
#endif
#if HWY_TARGETS & HWY_AVX2
    if (__builtin_cpu_supports("avx2") && __builtin_cpu_supports("bmi2") && __builtin_cpu_supports("fma"))
      found.push_back(N_AVX2::kernels_named("avx2"));
#endif
    found.push_back(HWY_STATIC_DISPATCH(kernels_named)("portable"));
    return found;
  }();
  return all;
}

}  // namespace ludex::net
#endif
