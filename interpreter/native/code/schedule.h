#pragma once

#include <array>
#include <cstdint>
#include <span>
#include <vector>

#include "interpreter/native/code/instructions.h"

namespace ludex::native {

using Value = std::uint32_t;

// An instruction on values that have no registers yet.
struct Operation {
  enum class Kind : std::uint8_t {
    compute,  // result = opcode(operands); in a ternary's table, operand i is bit i of the row
    write,    // operands[0] goes to the plane `slot`
    loop_start,
    update,      // operands[0] becomes the new value of operands[1], a recall
    loop_while,  // operands[0]
    keep,        // operands[0] must last until here, because the loop reads it again
  };

  Kind kind = Kind::compute;
  Opcode opcode = Opcode::zeros;
  std::uint8_t table = 0;
  std::uint8_t count = 0;
  std::array<Value, 3> values{};
  Value result = 0;
  circuit::Slot slot = 0;

  [[nodiscard]] std::span<const Value> operands() const { return {values.data(), count}; }
};

struct GateSchedule {
  std::vector<Operation> operations;
  std::vector<std::pair<Value, circuit::Slot>> inputs;
  Value values = 0;
};

// Orders the gates depth-first from the outputs, and picks their instructions. With `thrifty`, it departs
// from that order where doing so keeps fewer values alive.
GateSchedule schedule(const circuit::KernelCircuit& kernel, bool ternary, bool thrifty);

}  // namespace ludex::native
