#pragma once

#include <cstdint>
#include <random>

namespace ludex {

// From the system. It is too wide for a player to find by trying seeds against the cards that it is dealt,
// and still exact in programs that read JSON numbers as doubles.
inline std::uint64_t fresh_seed() {
  std::random_device system;
  return std::uniform_int_distribution<std::uint64_t>(0, (std::uint64_t{1} << 53U) - 1)(system);
}

}  // namespace ludex
