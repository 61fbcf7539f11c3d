#include "interpreter/native/code/x86.h"

#include <array>
#include <optional>
#include <ranges>
#include <utility>

#include "interpreter/native/code/base_registers.h"
#include "interpreter/native/code/machine_code.h"

namespace ludex::native {
namespace {

namespace x86 = asmjit::x86;
namespace Inst = x86::Inst;

// Those that need no longer prefix come first.
constexpr std::array<x86::Gp, 9> spare_registers = {x86::rax, x86::rcx, x86::rdx, x86::rbx, x86::rbp,
                                                    x86::r8,  x86::r9,  x86::r10, x86::r11};
constexpr std::array<x86::Gp, 2> saved_registers = {x86::rbx, x86::rbp};

class Emitter {
 public:
  Emitter(asmjit::CodeHolder& code, X86Vectors vectors)
      : assembler_(&code), wide_(vectors == X86Vectors::avx512) {}

  void emit(const VectorProgram& program) {
    // A one-byte offset counts vectors with AVX-512, and bytes without.
    BaseRegisters bases(program.instructions, spare_registers.size(), wide_ ? 256 : 8);
    for (const x86::Gp& saved : saved_registers) require(assembler_.push(saved));
    for (std::size_t index = 0; index < program.instructions.size(); ++index) {
      std::optional<BaseRegisters::Use> base;
      if (program.short_addresses) base = bases.for_instruction(index);
      require(emit(with_short_prefix(program.instructions[index]), base));
    }
    for (const x86::Gp& saved : std::views::reverse(saved_registers)) require(assembler_.pop(saved));
    require(assembler_.vzeroupper());
    require(assembler_.ret());
  }

 private:
  [[nodiscard]] asmjit::Operand vector(std::uint32_t number) const {
    return wide_ ? asmjit::Operand(x86::zmm(number)) : asmjit::Operand(x86::ymm(number));
  }

  [[nodiscard]] std::int32_t offset_of(std::uint32_t slots) const {
    return static_cast<std::int32_t>(slots * (wide_ ? 64 : 32));
  }

  asmjit::Operand operand_at(Place place, const std::optional<BaseRegisters::Use>& base) {
    if (place.area == Place::Area::vector_register) return vector(place.index);
    const x86::Gp& start = place.area == Place::Area::plane ? x86::rdi : x86::rsi;
    if (!base) return x86::ptr(start, offset_of(place.index));
    const std::int32_t middle = offset_of(base->window.index + (wide_ ? 128 : 4));
    if (base->must_move) require(assembler_.lea(spare_registers[base->base], x86::ptr(start, middle)));
    return x86::ptr(spare_registers[base->base], offset_of(place.index) - middle);
  }

  // With AVX2, one of the upper eight registers costs a byte more as the last operand.
  static Instruction with_short_prefix(Instruction instruction) {
    const bool commutes = instruction.opcode == Opcode::bit_and || instruction.opcode == Opcode::bit_or ||
                          instruction.opcode == Opcode::bit_xor;
    Place& last = instruction.operand;
    if (commutes && last.area == Place::Area::vector_register && last.index > instruction.source)
      instruction.source = static_cast<std::uint8_t>(std::exchange(last.index, instruction.source));
    return instruction;
  }

  asmjit::Error emit(const Instruction& instruction, const std::optional<BaseRegisters::Use>& base) {
    const asmjit::Operand target = vector(instruction.target);
    const asmjit::Operand source = vector(instruction.source);
    const asmjit::Operand operand = operand_at(instruction.operand, base);
    const asmjit::InstId move = wide_ ? Inst::kIdVmovdqa32 : Inst::kIdVmovdqa;
    const asmjit::InstId exclusive_or = wide_ ? Inst::kIdVpxord : Inst::kIdVpxor;
    switch (instruction.opcode) {
      case Opcode::zeros: return assembler_.emit(exclusive_or, target, target, target);
      case Opcode::ones:
        return wide_ ? assembler_.emit(Inst::kIdVpternlogd, target, target, target, asmjit::Imm(0xFF))
                     : assembler_.emit(Inst::kIdVpcmpeqd, target, target, target);
      case Opcode::load: return assembler_.emit(move, target, operand);
      case Opcode::store: return assembler_.emit(move, operand, target);
      case Opcode::bit_and:
        return assembler_.emit(wide_ ? Inst::kIdVpandd : Inst::kIdVpand, target, source, operand);
      case Opcode::bit_or:
        return assembler_.emit(wide_ ? Inst::kIdVpord : Inst::kIdVpor, target, source, operand);
      case Opcode::bit_xor: return assembler_.emit(exclusive_or, target, source, operand);
      case Opcode::and_not:
        return assembler_.emit(wide_ ? Inst::kIdVpandnd : Inst::kIdVpandn, target, source, operand);
      case Opcode::ternary:
        return assembler_.emit(Inst::kIdVpternlogd, target, source, operand, asmjit::Imm(instruction.table));
      case Opcode::loop_start: return assembler_.bind(loop_ = assembler_.LUDEX_ASMJIT(newLabel, new_label)());
      case Opcode::loop_while: test_for_any_bit(target); return assembler_.jnz(loop_);
    }
    return asmjit::LUDEX_ASMJIT(kErrorInvalidInstruction, Error::kInvalidInstruction);
  }

  void test_for_any_bit(const asmjit::Operand& value) {
    if (!wide_) return require(assembler_.emit(Inst::kIdVptest, value, value));
    require(assembler_.emit(Inst::kIdVptestmd, x86::k1, value, value));
    require(assembler_.kortestw(x86::k1, x86::k1));
  }

  x86::Assembler assembler_;
  bool wide_;
  asmjit::Label loop_;
};

class NativeKernel final : public Kernel {
 public:
  NativeKernel(const VectorProgram& program, X86Vectors vectors)
      : code_([&](asmjit::CodeHolder& code) { Emitter(code, vectors).emit(program); }) {}

  void run(std::uint64_t* planes, std::uint64_t* scratch) const override {
    code_.as<void(std::uint64_t*, std::uint64_t*)>()(planes, scratch);
  }
  [[nodiscard]] std::size_t bytes() const override { return code_.bytes(); }

 private:
  MachineCode code_;
};

std::vector<std::uint8_t> assemble(const VectorProgram& program, X86Vectors vectors, asmjit::Logger* logger) {
  asmjit::CodeHolder code;
  require(code.init(asmjit::Environment(asmjit::Arch::kX64)));
  code.LUDEX_ASMJIT(setLogger, set_logger)(logger);
  Emitter(code, vectors).emit(program);
  const asmjit::CodeBuffer& buffer = code.LUDEX_ASMJIT(textSection, text_section)()->buffer();
  return {buffer.data(), buffer.data() + buffer.size()};
}

}  // namespace

bool processor_has([[maybe_unused]] X86Vectors vectors) {
#if defined(__x86_64__) && !defined(_WIN32)
  const auto& features = asmjit::CpuInfo::host().features().x86();
  using Feature = asmjit::CpuFeatures::X86;
  // The code for words needs the bit manipulation sets, which came with AVX2.
  return features.has(vectors == X86Vectors::avx512 ? Feature::kAVX512_F : Feature::kAVX2) &&
         features.has(Feature::kBMI) && features.has(Feature::kBMI2);
#else
  return false;
#endif
}

bool system_allows_machine_code() { return MachineCode::is_allowed(); }

Backend x86_backend(X86Vectors vectors) {
  const auto load = [vectors](const VectorProgram& program) {
    return std::make_unique<NativeKernel>(program, vectors);
  };
  const auto listing = [vectors](const VectorProgram& program) {
    asmjit::StringLogger logger;
    assemble(program, vectors, &logger);
    return std::string(logger.data());
  };
  if (vectors == X86Vectors::avx512) return {"avx512", {32, true}, 8, load, load_x86_words, listing};
  return {"avx2", {16, false}, 4, load, load_x86_words, listing};
}

std::vector<std::uint8_t> assemble(const VectorProgram& program, X86Vectors vectors) {
  return assemble(program, vectors, nullptr);
}

}  // namespace ludex::native
