#include "interpreter/native/planes.h"

#include <algorithm>

// The loader picks a version for the processor. That happens before the thread sanitizer has started.
#if defined(__x86_64__) && !defined(__SANITIZE_THREAD__)
#define LUDEX_VECTORISED __attribute__((target_clones("avx2", "default")))
#else
#define LUDEX_VECTORISED
#endif

namespace ludex::native {
namespace {

using HalfPlane [[gnu::vector_size(half_words * sizeof(std::uint64_t)), gnu::may_alias, gnu::aligned(8)]] =
    std::uint64_t;

HalfPlane* half_at(std::uint64_t* words) { return reinterpret_cast<HalfPlane*>(words); }
const HalfPlane* half_at(const std::uint64_t* words) { return reinterpret_cast<const HalfPlane*>(words); }

LUDEX_VECTORISED void blend(std::uint64_t* to, const std::uint64_t* from, std::size_t stride, Slot slots,
                            const std::uint64_t* lanes) {
  const HalfPlane mask = *half_at(lanes);
#pragma GCC unroll 4
  for (std::size_t slot = 0, at = 0; slot < slots; ++slot, at += stride) {
    *half_at(to + at) = (*half_at(to + at) & ~mask) | (*half_at(from + at) & mask);
  }
}

LUDEX_VECTORISED void generate(std::uint64_t* to, std::size_t stride, Slot slots, LaneRandom& random,
                               std::size_t word) {
  HalfPlane a = *half_at(&random.a[word]);
  HalfPlane b = *half_at(&random.b[word]);
  HalfPlane c = *half_at(&random.c[word]);
  HalfPlane counter = *half_at(&random.counter[word]);
  for (std::size_t at = 0; at < slots * stride; at += stride) {
    const HalfPlane output = a + b + counter;
    counter += 1;
    a = b ^ (b >> 11);
    b = c + (c << 3);
    c = (c << 24 | c >> 40) + output;
    *half_at(to + at) = output;
  }
  *half_at(&random.a[word]) = a;
  *half_at(&random.b[word]) = b;
  *half_at(&random.c[word]) = c;
  *half_at(&random.counter[word]) = counter;
}

LUDEX_VECTORISED void unite(const std::uint64_t* from, std::size_t stride, std::span<const Slot> slots,
                            std::uint64_t* to) {
  HalfPlane any{};
  for (const Slot slot : slots) any |= *half_at(from + slot * stride);
  *half_at(to) = any;
}

LUDEX_VECTORISED void intersect(std::uint64_t* to, std::size_t stride, std::span<const Slot> slots,
                                const std::uint64_t* lanes) {
  const HalfPlane mask = *half_at(lanes);
  for (const Slot slot : slots) *half_at(to + slot * stride) &= mask;
}

LUDEX_VECTORISED void clear_after_first(std::uint64_t* to, std::size_t stride, std::span<const Slot> slots,
                                        const std::uint64_t* where, const std::uint64_t* found) {
  const HalfPlane mask = *half_at(where);
  HalfPlane done = *half_at(found) & mask;
  for (const Slot slot : slots) {
    const HalfPlane value = *half_at(to + slot * stride);
    *half_at(to + slot * stride) = value & ~done;
    done |= value & mask;
  }
}

// Visits the first word of each half that has one of the lanes.
template <class Visit>
void for_each_half(const Lanes& lanes, const Visit& visit) {
  if (lanes.any_from(0)) visit(0);
  if (lanes.any_from(half_words)) visit(half_words);
}

}  // namespace

// It swaps ever smaller blocks across the diagonal (Warren, Hacker's Delight, 7-3).
LUDEX_VECTORISED void transpose(BitSquares& squares) {
  HalfPlane* const rows = half_at(squares.front().data());
  std::uint64_t mask = 0xFFFF'FFFF;
#pragma GCC unroll 6
  for (unsigned width = 32; width > 0; width /= 2) {
    for (unsigned row = 0; row < 64; row = (row + width + 1) & ~width) {
      const HalfPlane swapped = ((rows[row] >> width) ^ rows[row + width]) & mask;
      rows[row] ^= swapped << width;
      rows[row + width] ^= swapped;
    }
    mask ^= mask << width / 2;
  }
}

// SplitMix64 spreads one draw over the state, since a call for a single playout would notice 24.
LaneRandom::LaneRandom(Random& seeds) {
  std::uint64_t seed = seeds.bits();
  for (auto* part : {&a, &b, &c}) {
    for (std::uint64_t& word : *part) {
      word = seed += 0x9E37'79B9'7F4A'7C15ULL;
      word = (word ^ word >> 30U) * 0xBF58'476D'1CE4'E5B9ULL;
      word = (word ^ word >> 27U) * 0x94D0'49BB'1331'11EBULL;
      word ^= word >> 31U;
    }
  }
}

// One spare slot keeps the address of the slot after the last valid.
Planes::Planes(Slot slots, std::size_t words_per_vector) : width_(words_per_vector), lines_(slots + 1) {
  for (std::size_t index = 0; index < lane_words; ++index) {
    offsets_[index] = index / width_ * lines_.size() * width_ + index % width_;
  }
}

void Planes::clear(circuit::SlotRange slots, std::size_t lanes) {
  for (std::size_t index = 0; index * width_ * 64 < lanes; ++index)
    std::fill_n(block(index) + slots.first * width_, slots.count * width_, 0);
}

void Planes::copy_from(const Planes& other, circuit::SlotRange slots, const Lanes& lanes) {
  for_each_half(lanes, [&](std::size_t index) {
    blend(&word(slots.first, index), other.data() + other.offsets_[index] + slots.first * width_, width_,
          slots.count, &lanes.words[index]);
  });
}

void Planes::randomise(circuit::SlotRange slots, LaneRandom& random, const Lanes& used) {
  for_each_half(used, [&](std::size_t index) {
    generate(&word(slots.first, index), width_, slots.count, random, index);
  });
}

Lanes Planes::any_of(std::span<const Slot> slots, const Lanes& used) const {
  Lanes any;
  for_each_half(
      used, [&](std::size_t index) { unite(data() + offsets_[index], width_, slots, &any.words[index]); });
  return any;
}

void Planes::mask(std::span<const Slot> slots, const Lanes& kept, const Lanes& used) {
  for_each_half(used,
                [&](std::size_t index) { intersect(&word(0, index), width_, slots, &kept.words[index]); });
}

void Planes::keep_first(std::span<const Slot> slots, const Lanes& where, const Lanes& found,
                        const Lanes& used) {
  for_each_half(used, [&](std::size_t index) {
    clear_after_first(&word(0, index), width_, slots, &where.words[index], &found.words[index]);
  });
}

}  // namespace ludex::native
