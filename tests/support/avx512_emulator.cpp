#include "tests/support/avx512_emulator.h"

#include <Zydis/Zydis.h>

#include <algorithm>
#include <array>
#include <cstring>
#include <stdexcept>
#include <string>

#include "interpreter/native/x86.h"

namespace ludex::test {
namespace {

constexpr std::size_t words = 8;
constexpr std::size_t vector_bytes = 64;
constexpr std::size_t vector_registers = 32;
using Vector = std::array<std::uint64_t, words>;

void require(bool condition, const char* what) {
  if (!condition) throw std::logic_error(std::string("AVX-512 emulator: ") + what);
}

struct Operand {
  enum Area : std::uint8_t { vectors, planes, scratch, masks, number };
  Area area = number;
  std::size_t index = 0;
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
  if (operand.type == ZYDIS_OPERAND_TYPE_REGISTER) {
    const ZydisRegisterClass kind = ZydisRegisterGetClass(operand.reg.value);
    require(kind == ZYDIS_REGCLASS_ZMM || kind == ZYDIS_REGCLASS_MASK, "a register of the wrong kind");
    return {kind == ZYDIS_REGCLASS_ZMM ? Operand::vectors : Operand::masks,
            static_cast<std::uint8_t>(ZydisRegisterGetId(operand.reg.value))};
  }
  require(operand.type == ZYDIS_OPERAND_TYPE_MEMORY && operand.size == 8 * vector_bytes,
          "not a whole vector");
  const auto& memory = operand.mem;
  require(memory.base == ZYDIS_REGISTER_RDI || memory.base == ZYDIS_REGISTER_RSI, "an unknown base address");
  require(memory.index == ZYDIS_REGISTER_NONE && memory.disp.value >= 0, "an unknown form of address");
  const auto offset = static_cast<std::size_t>(memory.disp.value);
  require(offset % vector_bytes == 0, "a misaligned offset");
  return {memory.base == ZYDIS_REGISTER_RDI ? Operand::planes : Operand::scratch, offset / vector_bytes};
}

std::vector<Decoded> decode(const std::vector<std::uint8_t>& bytes) {
  ZydisDecoder decoder;
  ZydisDecoderInit(&decoder, ZYDIS_MACHINE_MODE_LONG_64, ZYDIS_STACK_WIDTH_64);
  std::vector<Decoded> code;
  ZydisDecodedInstruction instruction;
  std::array<ZydisDecodedOperand, ZYDIS_MAX_OPERAND_COUNT> operands{};
  for (std::size_t at = 0; at < bytes.size(); at += instruction.length) {
    require(ZYAN_SUCCESS(ZydisDecoderDecodeFull(&decoder, &bytes[at], bytes.size() - at, &instruction,
                                                operands.data())),
            "bytes that are no instruction");
    if (instruction.encoding == ZYDIS_INSTRUCTION_ENCODING_EVEX) {
      require(instruction.meta.isa_set == ZYDIS_ISA_SET_AVX512F_512, "more than AVX-512F is needed");
      require(instruction.avx.mask.mode == ZYDIS_MASK_MODE_DISABLED, "a write mask");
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
  Processor(std::uint64_t* planes, std::uint64_t* scratch) : areas_{registers_.data(), planes, scratch} {
    for (const std::uint64_t* memory : {planes, scratch}) {
      require(reinterpret_cast<std::uintptr_t>(memory) % vector_bytes == 0, "misaligned memory");
    }
    // A caller leaves anything in the registers.
    registers_.fill(0xDEAD'BEEF'0BAD'F00D);
  }

  void run(const std::vector<Decoded>& code) {
    for (auto next = code.begin(); next != code.end();) {
      const Decoded& instruction = *next++;
      if (instruction.mnemonic == ZYDIS_MNEMONIC_RET) return;
      if (instruction.mnemonic != ZYDIS_MNEMONIC_JNZ) {
        execute(instruction);
      } else if (!zero_flag_) {
        next = std::ranges::lower_bound(code, instruction.operands[0].index, {}, &Decoded::address);
        require(next != code.end() && next->address == instruction.operands[0].index, "a wild jump");
      }
    }
    require(false, "the code does not return");
  }

 private:
  [[nodiscard]] Vector get(Operand operand) const {
    Vector value;
    std::memcpy(value.data(), areas_.at(operand.area) + operand.index * words, vector_bytes);
    return value;
  }

  void put(Operand operand, const Vector& value) {
    std::memcpy(areas_.at(operand.area) + operand.index * words, value.data(), vector_bytes);
  }

  template <class Operation>
  [[nodiscard]] Vector combine(Operand a, Operand b, Operation operation) const {
    Vector result;
    std::ranges::transform(get(a), get(b), result.begin(), operation);
    return result;
  }

  void execute(const Decoded& instruction) {
    const auto& [a, b, c, d] = instruction.operands;
    switch (instruction.mnemonic) {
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
      default: require(false, ZydisMnemonicGetString(instruction.mnemonic));
    }
  }

  std::array<std::uint64_t, vector_registers * words> registers_{};
  std::array<std::uint64_t*, 3> areas_;
  std::array<bool, 8> any_in_mask_{};
  bool zero_flag_ = false;
};

class EmulatedKernel final : public native::Kernel {
 public:
  explicit EmulatedKernel(const native::VectorProgram& program)
      : code_(decode(native::assemble(program, native::X86Vectors::avx512))) {
    for (const Decoded& instruction : code_) {
      for (const Operand operand : instruction.operands) {
        require(operand.area != Operand::scratch || operand.index < program.scratch_slots,
                "an address past the scratch memory");
      }
    }
  }

  void run(std::uint64_t* planes, std::uint64_t* scratch) const override {
    Processor(planes, scratch).run(code_);
  }

 private:
  std::vector<Decoded> code_;
};

}  // namespace

native::Backend emulated_avx512() {
  native::Backend backend = native::x86_backend(native::X86Vectors::avx512);
  backend.name = "emulated_avx512";
  backend.load = [](const native::VectorProgram& program) {
    return std::make_unique<EmulatedKernel>(program);
  };
  return backend;
}

}  // namespace ludex::test
