#include "interpreter/native/x86.h"

#include <asmjit/x86.h>

#include <stdexcept>

namespace ludex::native {
namespace {

namespace x86 = asmjit::x86;
namespace Inst = x86::Inst;

void require(asmjit::Error error) {
  if (error != asmjit::kErrorOk) {
    throw std::runtime_error(std::string("cannot make machine code: ") +
                             asmjit::DebugUtils::errorAsString(error));
  }
}

class Emitter {
 public:
  Emitter(asmjit::CodeHolder& code, X86Vectors vectors)
      : assembler_(&code), wide_(vectors == X86Vectors::avx512) {}

  void emit(const VectorProgram& program) {
    for (const Instruction& instruction : program.instructions) require(emit(instruction));
    require(assembler_.vzeroupper());
    require(assembler_.ret());
  }

 private:
  [[nodiscard]] asmjit::Operand vector(std::uint32_t number) const {
    return wide_ ? asmjit::Operand(x86::zmm(number)) : asmjit::Operand(x86::ymm(number));
  }

  [[nodiscard]] asmjit::Operand operand_at(Place place) const {
    if (place.area == Place::Area::vector_register) return vector(place.index);
    const auto offset = static_cast<std::int32_t>(place.index * (wide_ ? 64 : 32));
    return x86::ptr(place.area == Place::Area::plane ? x86::rdi : x86::rsi, offset);
  }

  asmjit::Error emit(const Instruction& instruction) {
    const asmjit::Operand target = vector(instruction.target);
    const asmjit::Operand source = vector(instruction.source);
    const asmjit::Operand operand = operand_at(instruction.operand);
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
      case Opcode::loop_start: return assembler_.bind(loop_ = assembler_.newLabel());
      case Opcode::loop_while: test_for_any_bit(target); return assembler_.jnz(loop_);
    }
    return asmjit::kErrorInvalidInstruction;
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
  NativeKernel(const VectorProgram& program, X86Vectors vectors) {
    asmjit::CodeHolder code;
    require(code.init(runtime_.environment()));
    Emitter(code, vectors).emit(program);
    require(runtime_.add(&function_, &code));
  }

  void run(std::uint64_t* planes, std::uint64_t* scratch) const override { function_(planes, scratch); }

 private:
  asmjit::JitRuntime runtime_;
  void (*function_)(std::uint64_t*, std::uint64_t*) = nullptr;
};

}  // namespace

bool can_run([[maybe_unused]] X86Vectors vectors) {
#if defined(__x86_64__) && !defined(_WIN32)
  const auto& features = asmjit::CpuInfo::host().features().x86();
  if (vectors == X86Vectors::avx512 ? !features.hasAVX512_F() : !features.hasAVX2()) return false;
  try {
    const NativeKernel trial({}, vectors);
    return true;
  } catch (const std::runtime_error&) {
    return false;
  }
#else
  return false;
#endif
}

Backend x86_backend(X86Vectors vectors) {
  const auto load = [vectors](const VectorProgram& program) {
    return std::make_unique<NativeKernel>(program, vectors);
  };
  if (vectors == X86Vectors::avx512) return {"avx512", {32, true}, 8, load};
  return {"avx2", {16, false}, 4, load};
}

std::vector<std::uint8_t> assemble(const VectorProgram& program, X86Vectors vectors) {
  asmjit::CodeHolder code;
  require(code.init(asmjit::Environment(asmjit::Arch::kX64)));
  Emitter(code, vectors).emit(program);
  const asmjit::CodeBuffer& buffer = code.textSection()->buffer();
  return {buffer.data(), buffer.data() + buffer.size()};
}

}  // namespace ludex::native
