#pragma once

#include <array>
#include <cstdint>
#include <span>
#include <vector>

#include "interpreter/circuit/traversal.h"

namespace ludex::native {

// A function of up to three nodes, which one instruction computes.
struct TernaryGate {
  std::array<circuit::Node, 3> inputs{};
  std::uint8_t count = 0;
  std::uint8_t table = 0;  // bit n is the value when input i equals bit i of n

  [[nodiscard]] std::span<const circuit::Node> leaves() const { return {inputs.data(), count}; }
  [[nodiscard]] bool value_at(unsigned row) const { return (table >> row) % 2 != 0; }
};

// The same function, with only two fanins to a gate, and every recall on a loop.
circuit::Netlist split_wide_gates(const circuit::Netlist& netlist);

// A cell for each gate of such a netlist. With `ternary`, gates are absorbed into their users where that
// leaves three inputs at most.
std::vector<TernaryGate> cover_with_cells(const circuit::Netlist& netlist, const circuit::Cone& cone,
                                          bool ternary);

}  // namespace ludex::native
