#pragma once

#include <cstdint>
#include <random>
#include <span>

namespace ludex {

// Seeded random numbers that are the same on every platform, which the standard distributions are not.
class Random {
 public:
  explicit Random(std::uint64_t seed) : engine_(seed) {}

  std::uint64_t bits() { return engine_(); }
  // The bias is under count / 2^64.
  std::size_t below(std::uint64_t count) { return count == 1 ? 0 : bits() % count; }
  // From 0 up to 1.
  double fraction() { return static_cast<double>(bits() >> 11U) * 0x1p-53; }
  // An index, in proportion to weights that are not all zero.
  std::size_t weighted(std::span<const std::uint32_t> weights) {
    std::uint64_t total = 0;
    for (const std::uint32_t weight : weights) total += weight;
    std::size_t index = 0;
    for (std::uint64_t rest = below(total); rest >= weights[index]; ++index) rest -= weights[index];
    return index;
  }
  // A generator whose use does not disturb this one.
  Random fork() { return Random(bits()); }

 private:
  std::mt19937_64 engine_;
};

}  // namespace ludex
