#pragma once

#include <compare>
#include <tuple>
#include <vector>

#include "base/deadline.h"
#include "interpreter/circuit/circuit.h"

// Chooses which gates share a word, as superword-level parallelism does for instructions (Larsen and
// Amarasinghe, 2000). Here the operands need not be aligned, since a rotation costs one instruction.
namespace ludex::circuit {

// Where a gate's fanins lie, relative to the first of them. On a board, each cell's gate has the same shape.
struct GateShape {
  struct Fanin {
    bool floats = false;  // its word has the same value in every bit, or is made to fit
    std::uint32_t word = 0;
    bool inverted = false;
    std::uint8_t offset = 0;

    friend auto operator<=>(const Fanin&, const Fanin&) = default;
  };

  Gate gate = Gate::conjunction;
  std::vector<Fanin> fanins;  // sorted

  friend bool operator<(const GateShape& a, const GateShape& b) {
    return std::tie(a.gate, a.fanins) < std::tie(b.gate, b.fanins);
  }
};

// Gates of one word, each with its bit.
struct Bundle {
  std::vector<std::pair<std::uint8_t, Node>> gates;
  std::uint64_t bits = 0;

  void add(unsigned bit, Node gate) {
    gates.emplace_back(static_cast<std::uint8_t>(bit % 64), gate);
    bits |= std::uint64_t{1} << bit % 64;
  }
};

// Gates of one shape, each at the bit of its first fanin.
struct ShapeClass {
  const GateShape* shape = nullptr;
  Bundle bundle;
};

// Joins classes that have some rotations in common, such as a board's edge and its middle.
std::vector<Bundle> join_classes(std::vector<ShapeClass> classes, WorkMeter& meter);

}  // namespace ludex::circuit
