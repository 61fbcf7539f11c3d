#pragma once

#include <atomic>

#include "interpreter/game.h"
#include "search/net/network.h"

namespace ludex::automatic {

struct Allowance {
  Deadline deadline;
  std::size_t threads = 1;
  std::size_t memory_mib = 0;
  std::uint64_t seed = 0;
};

// Learns the game by the deadline. It returns a network only if that clearly makes `auto` stronger.
using Teacher = std::optional<net::Network> (*)(const Game& game, const Allowance& allowance);

// Training is built on the searches, so a program that has it hands it to `auto` here.
inline std::atomic<Teacher> teacher = nullptr;

}  // namespace ludex::automatic
