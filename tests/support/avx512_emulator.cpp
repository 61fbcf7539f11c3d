#include "tests/support/avx512_emulator.h"

#include <Zydis/Zydis.h>

#include <algorithm>
#include <array>
#include <cstring>
#include <stdexcept>
#include <string>

#include "interpreter/native/code/x86.h"

namespace ludex::test {
namespace {

constexpr std::size_t words = 8;
constexpr std::size_t vector_bytes = 64;
constexpr std::size_t vector_registers = 32;
using Vector = std::array<std::uint64_t, words>;

void expect_supported(bool condition, const char* what) {
  if (!condition) throw std::logic_error(std::string("AVX-512 emulator: ") + what);
}

struct Operand {
  enum Area : std::uint8_t { vectors, memory, pointers, masks, number };
  Area area = number;
  std::size_t index = 0;  // of the base register, for memory
  std::ptrdiff_t offset = 0;
};

struct Decoded {
  std::size_t address = 0;
  ZydisMnemonic mnemonic = ZYDIS_MNEMONIC_INVALID;
  std::array<Operand, 4> operands{};
};

Operand decode_operand(const ZydisDecodedOperand& operand, std::size_t next_address) {
  if (operand.type == ZYDIS_OPERAND_TYPE_IMMEDIATE) {
    return {Operand::number, operand.imm.value.u + (operand.imm.is_relative != 0 ? next_address : 0)};
  }
  const auto number_of = [](ZydisRegister name) {
    return static_cast<std::uint8_t>(ZydisRegisterGetId(name));
  };
  if (operand.type == ZYDIS_OPERAND_TYPE_REGISTER) {
    const ZydisRegisterClass kind = ZydisRegisterGetClass(operand.reg.value);
    if (kind == ZYDIS_REGCLASS_GPR64) return {Operand::pointers, number_of(operand.reg.value)};
    expect_supported(kind == ZYDIS_REGCLASS_ZMM || kind == ZYDIS_REGCLASS_MASK,
                     "a register of the wrong kind");
    return {kind == ZYDIS_REGCLASS_ZMM ? Operand::vectors : Operand::masks, number_of(operand.reg.value)};
  }
  const auto& memory = operand.mem;
  expect_supported(operand.type == ZYDIS_OPERAND_TYPE_MEMORY &&
                       (memory.type == ZYDIS_MEMOP_TYPE_AGEN || operand.size == 8 * vector_bytes),
                   "not a whole vector");
  expect_supported(
      ZydisRegisterGetClass(memory.base) == ZYDIS_REGCLASS_GPR64 && memory.index == ZYDIS_REGISTER_NONE,
      "an unknown form of address");
  expect_supported(memory.disp.value % static_cast<std::ptrdiff_t>(vector_bytes) == 0, "a misaligned offset");
  return {Operand::memory, number_of(memory.base), memory.disp.value};
}

std::vector<Decoded> decode(const std::vector<std::uint8_t>& bytes) {
  ZydisDecoder decoder;
  ZydisDecoderInit(&decoder, ZYDIS_MACHINE_MODE_LONG_64, ZYDIS_STACK_WIDTH_64);
  std::vector<Decoded> code;
  ZydisDecodedInstruction instruction;
  std::array<ZydisDecodedOperand, ZYDIS_MAX_OPERAND_COUNT> operands{};
  for (std::size_t at = 0; at < bytes.size(); at += instruction.length) {
    expect_supported(ZYAN_SUCCESS(ZydisDecoderDecodeFull(&decoder, &bytes[at], bytes.size() - at,
                                                         &instruction, operands.data())),
                     "bytes that are no instruction");
    if (instruction.encoding == ZYDIS_INSTRUCTION_ENCODING_EVEX) {
      expect_supported(instruction.meta.isa_set == ZYDIS_ISA_SET_AVX512F_512, "more than AVX-512F is needed");
      expect_supported(instruction.avx.mask.mode == ZYDIS_MASK_MODE_DISABLED, "a write mask");
    }
    Decoded& decoded = code.emplace_back(Decoded{at, instruction.mnemonic, {}});
    std::size_t count = 0;
    for (std::size_t index = 0; index < instruction.operand_count_visible; ++index) {
      if (operands[index].encoding == ZYDIS_OPERAND_ENCODING_MASK) continue;
      decoded.operands.at(count++) = decode_operand(operands[index], at + instruction.length);
    }
  }
  return code;
}

// The manual's definition: the three bits, the destination's highest, number a bit of the table.
Vector ternary(const Vector& a, const Vector& b, const Vector& c, std::size_t table) {
  Vector result{};
  for (unsigned row = 0; row < 8; ++row) {
    if ((table >> row) % 2 == 0) continue;
    const auto flip = [row](unsigned bit) { return (row & bit) != 0 ? 0 : ~std::uint64_t{0}; };
    for (std::size_t word = 0; word < words; ++word) {
      result[word] |= (a[word] ^ flip(4)) & (b[word] ^ flip(2)) & (c[word] ^ flip(1));
    }
  }
  return result;
}

class Processor {
 public:
  Processor(std::uint64_t* planes, std::uint64_t* scratch, std::size_t scratch_slots)
      : scratch_(scratch), scratch_slots_(scratch_slots) {
    pointers_[rdi] = {planes, 0};
    pointers_[rsi] = {scratch, 0};
    for (const std::size_t number : callers_own)
      pointers_[number].offset = static_cast<std::ptrdiff_t>(number);
    for (const std::uint64_t* memory : {planes, scratch}) {
      expect_supported(reinterpret_cast<std::uintptr_t>(memory) % vector_bytes == 0, "misaligned memory");
    }
    // A caller leaves anything in the registers.
    registers_.fill(0xDEAD'BEEF'0BAD'F00D);
  }

  void run(const std::vector<Decoded>& code) {
    for (auto next = code.begin(); next != code.end();) {
      const Decoded& instruction = *next++;
      if (instruction.mnemonic == ZYDIS_MNEMONIC_RET) return check_the_callers_registers();
      if (instruction.mnemonic != ZYDIS_MNEMONIC_JNZ) {
        execute(instruction);
      } else if (!zero_flag_) {
        next = std::ranges::lower_bound(code, instruction.operands[0].index, {}, &Decoded::address);
        expect_supported(next != code.end() && next->address == instruction.operands[0].index, "a wild jump");
      }
    }
    expect_supported(false, "the code does not return");
  }

 private:
  struct Pointer {
    std::uint64_t* area = nullptr;
    std::ptrdiff_t offset = 0;
  };
  static constexpr std::size_t rsi = 6;
  static constexpr std::size_t rdi = 7;
  static constexpr std::array<std::size_t, 7> callers_own = {3, 4, 5, 12, 13, 14, 15};

  void check_the_callers_registers() const {
    expect_supported(stack_.empty(), "something is left on the stack");
    for (const std::size_t number : callers_own) {
      const Pointer& pointer = pointers_[number];
      expect_supported(pointer.area == nullptr && pointer.offset == static_cast<std::ptrdiff_t>(number),
                       "a register of the caller's is changed");
    }
  }

  [[nodiscard]] Pointer target_of(Operand operand) const {
    return {pointers_.at(operand.index).area, pointers_.at(operand.index).offset + operand.offset};
  }

  std::uint64_t* address_of(Operand operand) {
    if (operand.area == Operand::vectors) return &registers_.at(operand.index * words);
    const Pointer target = target_of(operand);
    expect_supported(operand.area == Operand::memory && target.area != nullptr && target.offset >= 0,
                     "a wild address");
    const std::size_t slot = static_cast<std::size_t>(target.offset) / vector_bytes;
    expect_supported(target.area != scratch_ || slot < scratch_slots_, "an address past the scratch memory");
    return target.area + slot * words;
  }

  Vector get(Operand operand) {
    Vector value;
    std::memcpy(value.data(), address_of(operand), vector_bytes);
    return value;
  }

  void put(Operand operand, const Vector& value) {
    std::memcpy(address_of(operand), value.data(), vector_bytes);
  }

  template <class Operation>
  Vector combine(Operand a, Operand b, Operation operation) {
    Vector result;
    std::ranges::transform(get(a), get(b), result.begin(), operation);
    return result;
  }

  void execute(const Decoded& instruction) {
    const auto& [a, b, c, d] = instruction.operands;
    switch (instruction.mnemonic) {
      case ZYDIS_MNEMONIC_LEA: pointers_.at(a.index) = target_of(b); return;
      case ZYDIS_MNEMONIC_PUSH: return stack_.push_back(pointers_.at(a.index));
      case ZYDIS_MNEMONIC_POP:
        expect_supported(!stack_.empty(), "the stack is empty");
        pointers_.at(a.index) = stack_.back();
        return stack_.pop_back();
      case ZYDIS_MNEMONIC_VMOVDQA32: return put(a, get(b));
      case ZYDIS_MNEMONIC_VPANDD: return put(a, combine(b, c, std::bit_and()));
      case ZYDIS_MNEMONIC_VPORD: return put(a, combine(b, c, std::bit_or()));
      case ZYDIS_MNEMONIC_VPXORD: return put(a, combine(b, c, std::bit_xor()));
      case ZYDIS_MNEMONIC_VPANDND: return put(a, combine(b, c, [](auto x, auto y) { return ~x & y; }));
      case ZYDIS_MNEMONIC_VPTERNLOGD: return put(a, ternary(get(a), get(b), get(c), d.index));
      case ZYDIS_MNEMONIC_VPTESTMD:
        any_in_mask_.at(a.index) = combine(b, c, std::bit_and()) != Vector{};
        return;
      case ZYDIS_MNEMONIC_KORTESTW:
        zero_flag_ = !any_in_mask_.at(a.index) && !any_in_mask_.at(b.index);
        return;
      case ZYDIS_MNEMONIC_VZEROUPPER:
        for (std::size_t number = 0; number < 16; ++number) {
          std::fill_n(&registers_[number * words + 2], words - 2, 0);
        }
        return;
      default: expect_supported(false, ZydisMnemonicGetString(instruction.mnemonic));
    }
  }

  std::array<std::uint64_t, vector_registers * words> registers_{};
  const std::uint64_t* scratch_;
  std::size_t scratch_slots_;
  std::array<Pointer, 16> pointers_;
  std::vector<Pointer> stack_;
  std::array<bool, 8> any_in_mask_{};
  bool zero_flag_ = false;
};

class EmulatedKernel final : public native::Kernel {
 public:
  explicit EmulatedKernel(const native::VectorProgram& program)
      : code_(decode(native::assemble(program, native::X86Vectors::avx512))),
        scratch_slots_(program.scratch_slots) {}

  void run(std::uint64_t* planes, std::uint64_t* scratch) const override {
    Processor(planes, scratch, scratch_slots_).run(code_);
  }
  [[nodiscard]] std::size_t bytes() const override { return code_.back().address + 1; }

 private:
  std::vector<Decoded> code_;
  std::size_t scratch_slots_;
};

}  // namespace

native::Backend emulated_avx512() {
  native::Backend backend = native::x86_backend(native::X86Vectors::avx512);
  backend.name = "emulated_avx512";
  backend.load = [](const native::VectorProgram& program) {
    return std::make_unique<EmulatedKernel>(program);
  };
  backend.load_words = native::available_backends().front().load_words;
  return backend;
}

}  // namespace ludex::test
