#pragma once

#include <array>
#include <span>
#include <vector>

#include "interpreter/native/planes.h"
#include "interpreter/native/slot_map.h"
#include "interpreter/state.h"

namespace ludex::native {

// Takes states into the lanes and out again, which can cost more than the kernel in between.
class StatePlanes {
 public:
  // The fluents are sorted, and have the first slots.
  StatePlanes(const std::vector<Term>& fluents, const SlotMap& slots) : fluents_(fluents), slots_(slots) {}

  // One to a lane. Throws std::invalid_argument for a fact that play cannot reach.
  void load(std::span<const State* const> states, Planes& planes);
  // What the same states have become. A step changes few facts, so only the changes are read.
  void read_back(std::span<const State* const> states, const Planes& planes, std::span<Successor> successors);

 private:
  const std::vector<Term>& fluents_;
  const SlotMap& slots_;
  std::vector<std::uint64_t> loaded_;  // for each word of lanes and each fluent
  std::array<std::vector<Term>, 64> changes_;
  std::vector<Term> facts_;
};

}  // namespace ludex::native
