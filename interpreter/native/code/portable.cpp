#include "interpreter/native/code/portable.h"

#include <algorithm>
#include <array>
#include <optional>
#include <stdexcept>

namespace ludex::native {
namespace {

constexpr std::size_t words = 8;
constexpr std::uint8_t register_count = 64;

// Every 64-bit processor has vectors of this size.
using Pair [[gnu::vector_size(2 * sizeof(std::uint64_t)), gnu::may_alias]] = std::uint64_t;

// result = (a & b & both) ^ (a & first) ^ (b & second), which any gate or copy can be written as. A switch on
// the opcode would mostly be mispredicted, and cost several times as much.
struct PortableStep {
  Place result, a, b;
  std::int16_t both = 0, first = 0, second = 0;  // 0 or -1
  std::optional<Opcode> special = std::nullopt;  // what to do instead
};

PortableStep step_for(const Instruction& instruction) {
  const Place target{Place::Area::vector_register, instruction.target};
  const Place source{Place::Area::vector_register, instruction.source};
  const auto gate = [&](std::int16_t both, std::int16_t first, std::int16_t second) {
    return PortableStep{target, source, instruction.operand, both, first, second};
  };
  switch (instruction.opcode) {
    case Opcode::zeros: return gate(0, 0, 0);
    case Opcode::load: return gate(0, 0, -1);
    case Opcode::store: return {instruction.operand, target, target, 0, 0, -1};
    case Opcode::bit_and: return gate(-1, 0, 0);
    case Opcode::bit_or: return gate(-1, -1, -1);
    case Opcode::bit_xor: return gate(0, -1, -1);
    case Opcode::and_not: return gate(-1, 0, -1);
    case Opcode::ternary: throw std::logic_error("the portable target has no ternary instruction");
    default: return {target, target, target, 0, 0, 0, instruction.opcode};
  }
}

class PortableKernel final : public Kernel {
 public:
  explicit PortableKernel(const VectorProgram& program) {
    std::ranges::transform(program.instructions, std::back_inserter(steps_), step_for);
  }

  void run(std::uint64_t* planes, std::uint64_t* scratch) const override {
    alignas(Pair) std::array<std::uint64_t, register_count * words> registers{};
    const std::array<std::uint64_t*, 3> areas = {registers.data(), planes, scratch};
    const auto at = [&](Place place) {
      return areas[static_cast<std::size_t>(place.area)] + place.index * words;
    };
    auto loop = steps_.begin();
    for (auto next = steps_.begin(), end = steps_.end(); next != end; ++next) {
      std::uint64_t* result = at(next->result);
      if (!next->special) {
        apply(*next, at(next->a), at(next->b), result);
      } else if (next->special == Opcode::ones) {
        std::fill_n(result, words, ~std::uint64_t{0});
      } else if (next->special == Opcode::loop_start) {
        loop = next;
      } else if (std::any_of(result, result + words, [](std::uint64_t word) { return word != 0; })) {
        next = loop;
      }
    }
  }

  [[nodiscard]] std::size_t bytes() const override { return steps_.size() * sizeof(PortableStep); }

 private:
  static Pair spread(std::int16_t mask) { return Pair{} + static_cast<std::uint64_t>(std::int64_t{mask}); }

  static void apply(const PortableStep& step, const std::uint64_t* a, const std::uint64_t* b,
                    std::uint64_t* result) {
    const Pair both = spread(step.both);
    const Pair first = spread(step.first);
    const Pair second = spread(step.second);
#pragma GCC unroll 4
    for (std::size_t word = 0; word < words; word += 2) {
      const Pair x = *reinterpret_cast<const Pair*>(a + word);
      const Pair y = *reinterpret_cast<const Pair*>(b + word);
      *reinterpret_cast<Pair*>(result + word) = (x & ((y & both) ^ first)) ^ (y & second);
    }
  }

  std::vector<PortableStep> steps_;
};

}  // namespace

Backend portable_backend() {
  return {"portable",
          {register_count, false},
          words,
          [](const VectorProgram& program) { return std::make_unique<PortableKernel>(program); },
          load_portable_words};
}

}  // namespace ludex::native
