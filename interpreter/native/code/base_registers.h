#pragma once

#include <cstdint>
#include <optional>
#include <span>
#include <vector>

#include "interpreter/native/code/instructions.h"

namespace ludex::native {

// Large kernels run only as fast as their bytes can be fetched, and an operand near a base register's address
// takes three bytes fewer. This plans where some spare registers point as the code goes on.
class BaseRegisters {
 public:
  // A register reaches the `reach` slots from this one on.
  using Window = Place;
  struct Use {
    std::size_t base = 0;
    Window window;

    bool must_move = false;
  };

  BaseRegisters(std::span<const Instruction> instructions, std::size_t registers, std::uint32_t reach);

  // Call it for each instruction in turn. Nothing means that the operand is best left to a long address.
  std::optional<Use> for_instruction(std::size_t index);

 private:
  struct Base {
    std::optional<Window> window;
    std::uint32_t next_use = 0;
  };
  static constexpr std::uint32_t never_again = ~0U;

  [[nodiscard]] std::optional<Window> window_of(const Instruction& instruction) const;

  std::span<const Instruction> instructions_;
  std::uint32_t reach_;
  std::vector<Base> bases_;
  std::vector<std::uint32_t> next_in_window_;  // for each instruction
};

}  // namespace ludex::native
