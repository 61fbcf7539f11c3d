#include "interpreter/native/code/instructions.h"

#include <fmt/format.h>

namespace ludex::native {
namespace {

std::string text_of(Place place) {
  constexpr std::string_view letters = "vst";  // vector registers, slots and temporaries
  return fmt::format("{}{}", letters[static_cast<std::size_t>(place.area)], place.index);
}

std::string text_of(const Instruction& instruction) {
  const unsigned target = instruction.target;
  const unsigned source = instruction.source;
  const std::string operand = text_of(instruction.operand);
  switch (instruction.opcode) {
    case Opcode::zeros: return fmt::format("v{} = 0", target);
    case Opcode::ones: return fmt::format("v{} = ~0", target);
    case Opcode::load: return fmt::format("v{} = {}", target, operand);
    case Opcode::store: return fmt::format("{} = v{}", operand, target);
    case Opcode::bit_and: return fmt::format("v{} = v{} & {}", target, source, operand);
    case Opcode::bit_or: return fmt::format("v{} = v{} | {}", target, source, operand);
    case Opcode::bit_xor: return fmt::format("v{} = v{} ^ {}", target, source, operand);
    case Opcode::and_not: return fmt::format("v{} = ~v{} & {}", target, source, operand);
    case Opcode::ternary:
      return fmt::format("v{0} = table {1:#04x} (v{0}, v{2}, {3})", target, instruction.table, source,
                         operand);
    case Opcode::loop_start: return "do";
    case Opcode::loop_while: return fmt::format("while v{}", target);
  }
  return {};
}

}  // namespace

std::string listing_of(const VectorProgram& program) {
  std::string text;
  for (const Instruction& instruction : program.instructions) text += text_of(instruction) + '\n';
  return text;
}

}  // namespace ludex::native
