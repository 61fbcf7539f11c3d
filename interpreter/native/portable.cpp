#include "interpreter/native/portable.h"

#include <algorithm>
#include <array>
#include <cstdlib>

namespace ludex::native {
namespace {

constexpr std::size_t words = 8;
constexpr std::uint8_t register_count = 64;

// The compiler splits this into whatever vectors the processor has.
using Vector [[gnu::vector_size(words * sizeof(std::uint64_t)), gnu::may_alias]] = std::uint64_t;

class PortableKernel final : public Kernel {
 public:
  explicit PortableKernel(const VectorProgram& program) : instructions_(program.instructions) {}

  void run(std::uint64_t* planes, std::uint64_t* scratch) const override {
    alignas(Vector) std::array<std::uint64_t, register_count * words> registers{};
    const std::array<std::uint64_t*, 3> areas = {registers.data(), planes, scratch};
    const auto at = [&](Place::Area area, std::size_t index) {
      return reinterpret_cast<Vector*>(areas[static_cast<std::size_t>(area)] + index * words);
    };
    auto loop = instructions_.begin();
    for (auto next = instructions_.begin(); next != instructions_.end(); ++next) {
      Vector* target = at(Place::Area::vector_register, next->target);
      const Vector* source = at(Place::Area::vector_register, next->source);
      Vector* operand = at(next->operand.area, next->operand.index);
      switch (next->opcode) {
        case Opcode::zeros: *target = Vector{}; break;
        case Opcode::ones: *target = ~Vector{}; break;
        case Opcode::load: *target = *operand; break;
        case Opcode::store: *operand = *target; break;
        case Opcode::bit_and: *target = *source & *operand; break;
        case Opcode::bit_or: *target = *source | *operand; break;
        case Opcode::bit_xor: *target = *source ^ *operand; break;
        case Opcode::and_not: *target = ~*source & *operand; break;
        case Opcode::loop_start: loop = next; break;
        case Opcode::loop_while:
          if (any_bit(&registers[next->target * words])) next = loop;
          break;
        case Opcode::ternary: std::abort();  // this target has none
      }
    }
  }

  [[nodiscard]] std::size_t bytes() const override { return instructions_.size() * sizeof(Instruction); }

 private:
  static bool any_bit(const std::uint64_t* vector) {
    return std::any_of(vector, vector + words, [](std::uint64_t word) { return word != 0; });
  }

  std::vector<Instruction> instructions_;
};

}  // namespace

Backend portable_backend() {
  return {"portable", {register_count, false}, words, [](const VectorProgram& program) {
            return std::make_unique<PortableKernel>(program);
          }};
}

}  // namespace ludex::native
