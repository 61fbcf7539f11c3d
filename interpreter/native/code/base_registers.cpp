#include "interpreter/native/code/base_registers.h"

#include <algorithm>
#include <unordered_map>
#include <utility>

namespace ludex::native {

BaseRegisters::BaseRegisters(std::span<const Instruction> instructions, std::size_t registers,
                             std::uint32_t reach)
    : instructions_(instructions),
      reach_(reach),
      bases_(registers, {std::nullopt, never_again}),
      next_in_window_(instructions.size(), never_again) {
  std::unordered_map<std::uint64_t, std::uint32_t> next_use;
  for (auto index = static_cast<std::uint32_t>(instructions.size()); index-- > 0;) {
    const std::optional<Window> window = window_of(instructions[index]);
    if (!window) continue;
    const std::uint64_t key = std::uint64_t{window->index} << 2U | static_cast<unsigned>(window->area);
    next_in_window_[index] = std::exchange(next_use.try_emplace(key, never_again).first->second, index);
  }
}

std::optional<BaseRegisters::Window> BaseRegisters::window_of(const Instruction& instruction) const {
  if (instruction.operand.area == Place::Area::vector_register) return std::nullopt;
  return Window{instruction.operand.area, instruction.operand.index / reach_ * reach_};
}

std::optional<BaseRegisters::Use> BaseRegisters::for_instruction(std::size_t index) {
  // The jump back would find the registers elsewhere.
  if (instructions_[index].opcode == Opcode::loop_start)
    std::ranges::fill(bases_, Base{std::nullopt, never_again});
  const std::optional<Window> window = window_of(instructions_[index]);
  if (!window) return std::nullopt;

  auto base = std::ranges::find(bases_, window, &Base::window);
  const bool must_move = base == bases_.end();
  if (must_move) {
    // Moving a register takes an instruction, which pays only after several uses.
    constexpr std::size_t uses_that_pay = 4;
    base = std::ranges::max_element(bases_, {}, &Base::next_use);
    auto later = static_cast<std::uint32_t>(index);
    for (std::size_t uses = 1; uses < uses_that_pay && later != never_again; ++uses)
      later = next_in_window_[later];
    constexpr std::size_t soon = 400;
    if (later >= base->next_use || (base->window && later > index + soon)) return std::nullopt;
  }
  const Use use{static_cast<std::size_t>(base - bases_.begin()), *window, must_move};
  *base = {window, next_in_window_[index]};
  return use;
}

}  // namespace ludex::native
