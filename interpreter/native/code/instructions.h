#pragma once

#include <cstdint>
#include <vector>

#include "interpreter/circuit/traversal.h"
#include "interpreter/passes.h"

// Straight-line vector code with its registers assigned: the last form that all back ends share.
namespace ludex::native {

struct Place {
  enum class Area : std::uint8_t { vector_register, plane, scratch };

  Area area = Area::vector_register;
  std::uint32_t index = 0;

  friend bool operator==(Place, Place) = default;
};

enum class Opcode : std::uint8_t {
  zeros,       // target = 0
  ones,        // target = ~0
  load,        // target = operand
  store,       // operand = target
  bit_and,     // target = source & operand
  bit_or,      // target = source | operand
  bit_xor,     // target = source ^ operand
  and_not,     // target = ~source & operand
  ternary,     // target = bit (4 * target + 2 * source + operand) of `table`
  loop_start,  // loops don't nest
  loop_while,  // back to the start if any bit of target is set
};

struct Instruction {
  Opcode opcode = Opcode::zeros;
  std::uint8_t target = 0;  // a register
  std::uint8_t source = 0;  // a register
  std::uint8_t table = 0;
  Place operand;
};

struct VectorProgram {
  std::vector<Instruction> instructions;
  std::uint32_t scratch_slots = 0;
  bool short_addresses = true;  // whether a back end may spend effort on them
};

struct Target {
  std::uint8_t registers;
  bool has_ternary;
};

VectorProgram generate_code(const circuit::KernelCircuit& kernel, Target target, const Passes& passes = {});

// An instruction to a line.
std::string listing_of(const VectorProgram& program);

}  // namespace ludex::native
