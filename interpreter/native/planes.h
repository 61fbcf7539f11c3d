#pragma once

#include <array>
#include <bit>
#include <cstdint>
#include <cstring>
#include <functional>
#include <span>
#include <vector>

#include "base/random.h"
#include "interpreter/circuit/query_circuits.h"

namespace ludex::native {

using circuit::Slot;

// The same on every instruction set, so that a seed gives the same games everywhere.
inline constexpr std::size_t lane_count = 512;
inline constexpr std::size_t lane_words = lane_count / 64;
// The narrowest vector.
inline constexpr std::size_t half_words = lane_words / 2;

template <class Visit>
void for_each_lane(std::size_t word, std::uint64_t lanes, const Visit& visit) {
  for (; lanes != 0; lanes &= lanes - 1) visit(word * 64 + static_cast<std::size_t>(std::countr_zero(lanes)));
}

// A set of lanes.
struct Lanes {
  std::array<std::uint64_t, lane_words> words{};

  // The part of the lanes first..end-1 that falls in one word.
  static std::uint64_t range_in_word(std::size_t first, std::size_t end, std::size_t word) {
    const auto below = [&](std::size_t lane) {
      if (lane >= 64 * (word + 1)) return ~std::uint64_t{0};
      return lane <= 64 * word ? 0 : (std::uint64_t{1} << lane % 64) - 1;
    };
    return below(end) & ~below(first);
  }

  static Lanes first(std::size_t count) {
    Lanes lanes;
    for (std::size_t word = 0; word < lane_words; ++word) lanes.words[word] = range_in_word(0, count, word);
    return lanes;
  }

  void add(std::size_t lane) { words[lane / 64] |= std::uint64_t{1} << lane % 64; }
  template <class Visit>
  void for_each(const Visit& visit) const {
    for (std::size_t word = 0; word < lane_words; ++word) for_each_lane(word, words[word], visit);
  }
  // Whether any is in the half that starts at this word.
  [[nodiscard]] bool any_from(std::size_t word) const {
    return (words[word] | words[word + 1] | words[word + 2] | words[word + 3]) != 0;
  }
  [[nodiscard]] bool any() const { return any_from(0) || any_from(half_words); }
  [[nodiscard]] std::size_t count() const {
    int total = 0;
#pragma GCC unroll 8
    for (const std::uint64_t word : words) total += std::popcount(word);
    return static_cast<std::size_t>(total);
  }
  friend Lanes operator&(const Lanes& a, const Lanes& b) { return combine(a, b, std::bit_and()); }
  friend Lanes operator|(const Lanes& a, const Lanes& b) { return combine(a, b, std::bit_or()); }
  friend Lanes operator~(const Lanes& a) {
    return combine(a, a, [](std::uint64_t word, std::uint64_t) { return ~word; });
  }

 private:
  template <class Operation>
  static Lanes combine(const Lanes& a, const Lanes& b, Operation operation) {
    Lanes result;
#pragma GCC unroll 8
    for (std::size_t word = 0; word < lane_words; ++word)
      result.words[word] = operation(a.words[word], b.words[word]);
    return result;
  }
};

// Four squares of 64 by 64 bits, side by side.
using BitSquares = std::array<std::array<std::uint64_t, half_words>, 64>;
void transpose(BitSquares& squares);

// The SFC64 generator, once for each word of a plane.
struct LaneRandom {
  explicit LaneRandom(Random& seeds);

  std::array<std::uint64_t, lane_words> a{}, b{}, c{}, counter{};
};

// A bit for each slot and lane. The lanes are stored in blocks one vector wide, and a kernel runs on one
// block at a time, so that a narrow instruction set still uses whole cache lines.
class Planes {
 public:
  Planes(Slot slots, std::size_t words_per_vector);

  [[nodiscard]] std::size_t words_per_block() const { return width_; }
  [[nodiscard]] std::uint64_t* block(std::size_t index) { return &word(0, index * width_); }

  [[nodiscard]] std::uint64_t& word(Slot slot, std::size_t index) {
    return data()[offsets_[index] + slot * width_];
  }
  [[nodiscard]] std::uint64_t word(Slot slot, std::size_t index) const {
    return data()[offsets_[index] + slot * width_];
  }
  // That word of each further slot lies words_per_block() on.
  [[nodiscard]] const std::uint64_t* first_of(std::size_t index) const { return data() + offsets_[index]; }
  [[nodiscard]] bool test(Slot slot, std::size_t lane) const {
    return (word(slot, lane / 64) >> lane % 64) % 2 != 0;
  }
  void set(Slot slot, std::size_t lane) { word(slot, lane / 64) |= std::uint64_t{1} << lane % 64; }

  [[nodiscard]] Lanes get(Slot slot) const {
    Lanes lanes;
    for (const std::size_t index : {std::size_t{0}, half_words})
      std::memcpy(&lanes.words[index], data() + offsets_[index] + slot * width_, sizeof(Lanes) / 2);
    return lanes;
  }
  void put(Slot slot, const Lanes& lanes) {
    for (const std::size_t index : {std::size_t{0}, half_words})
      std::memcpy(&word(slot, index), &lanes.words[index], sizeof(Lanes) / 2);
  }

  // Clears the slots, in at least the first lanes.
  void clear(circuit::SlotRange slots, std::size_t lanes = lane_count);
  // Copies just these lanes. Both must have the same vector width.
  void copy_from(const Planes& other, circuit::SlotRange slots, const Lanes& lanes);
  void randomise(circuit::SlotRange slots, LaneRandom& random, const Lanes& used = ~Lanes{});

  // Sets `target(lane)` to the number in each of the lanes.
  template <class Target>
  void read_numbers(const circuit::NumberSlots& number, const Lanes& lanes, const Target& target) const {
    lanes.for_each([&](std::size_t lane) { target(lane) = number.lowest; });
    for (Slot bit = 0; bit < number.bits.count; ++bit)
      (lanes & get(number.bits.first + bit)).for_each([&](std::size_t lane) { target(lane) += 1 << bit; });
  }

  // These work on at least the lanes in `used`.
  [[nodiscard]] Lanes any_of(std::span<const Slot> slots, const Lanes& used) const;
  void mask(std::span<const Slot> slots, const Lanes& kept, const Lanes& used);
  // In the lanes `where`, clears every slot after the first that is set, or all of them if `found` already.
  void keep_first(std::span<const Slot> slots, const Lanes& where, const Lanes& found, const Lanes& used);

 private:
  struct alignas(64) CacheLine {
    std::array<std::uint64_t, lane_words> words;
  };
  [[nodiscard]] std::uint64_t* data() { return reinterpret_cast<std::uint64_t*>(lines_.data()); }
  [[nodiscard]] const std::uint64_t* data() const {
    return reinterpret_cast<const std::uint64_t*>(lines_.data());
  }

  std::size_t width_;
  std::array<std::size_t, lane_words> offsets_{};  // of each word of slot 0
  std::vector<CacheLine> lines_;
};

}  // namespace ludex::native
