#include <array>
#include <map>
#include <optional>
#include <utility>

#include "interpreter/native/code/machine_code.h"
#include "interpreter/native/code/x86.h"

namespace ludex::native {
namespace {

using circuit::WordOperand;
using circuit::WordOperation;
using circuit::WordPlace;

// Words stay in memory, which costs little: each is written once, and the processor forwards the store.
class WordEmitter {
 public:
  WordEmitter(asmjit::CodeHolder& code, std::vector<Word>& constants)
      : assembler_(&code), constants_(constants) {}

  void emit(const circuit::WordProgram& program) {
    for (const WordOperation& operation : program.operations) emit(operation);
    require(assembler_.ret());
  }

 private:
  using Gp = asmjit::x86::Gp;
  using Mem = asmjit::x86::Mem;
  using Id = asmjit::x86::Inst::Id;
  using Kind = WordOperation::Kind;

  static constexpr Word every_bit = ~Word{0};
  // The first five are the arguments of a System V call.
  static constexpr Gp state = asmjit::x86::rdi, frame = asmjit::x86::rsi, rows = asmjit::x86::rdx,
                      result = asmjit::x86::rcx, pool = asmjit::x86::r8, row = asmjit::x86::r9,
                      changed = asmjit::x86::r10, part = asmjit::x86::r11, total = asmjit::x86::rax;

  template <class... Operands>
  void put(Id instruction, const Operands&... operands) {
    require(assembler_.emit(instruction, operands...));
  }

  static Mem word_at(const Gp& base, std::size_t index) {
    return asmjit::x86::qword_ptr(base, static_cast<std::int32_t>(index * sizeof(Word)));
  }

  Mem address_of(WordPlace place) {
    if (place.area == WordPlace::Area::row && std::exchange(role_in_row_, place.role) != place.role)
      put(Id::kIdMov, row, word_at(rows, place.role));
    return word_at(std::array{frame, state, result, row}[static_cast<std::size_t>(place.area)], place.index);
  }

  asmjit::Operand constant(Word value) {
    if (static_cast<std::int64_t>(value) == static_cast<std::int32_t>(value))
      return asmjit::Imm(static_cast<std::int64_t>(value));
    const auto [entry, is_new] = constant_numbers_.try_emplace(value, constants_.size());
    if (is_new) constants_.push_back(value);
    return word_at(pool, entry->second);
  }

  void load(const Gp& into, const WordOperand& operand) {
    const Mem word = address_of(operand.word);
    if (operand.rotation == 0) return put(Id::kIdMov, into, word);
    put(Id::kIdRorx, into, word, asmjit::Imm(64 - operand.rotation));
  }

  void load_masked(const Gp& into, const WordOperand& operand) {
    load(into, operand);
    if ((operand.flip & operand.mask) == operand.mask) {
      put(Id::kIdNot, into);
    } else if ((operand.flip & operand.mask) != 0) {
      put(Id::kIdXor, into, constant(operand.flip));
    }
    if (operand.mask != every_bit) put(Id::kIdAnd, into, constant(operand.mask));
  }

  void conjoin(const WordOperand& operand, bool is_first) {
    const bool is_masked = operand.mask != every_bit;
    if (!is_first && !is_masked && operand.rotation == 0 && operand.flip == 0)
      return put(Id::kIdAnd, total, address_of(operand.word));
    const Gp& into = is_first ? total : part;
    load(into, operand);
    if (operand.flip == 0) {
      if (is_masked) put(Id::kIdOr, into, constant(~operand.mask));
      if (!is_first) put(Id::kIdAnd, total, part);
      return;
    }
    if (is_masked) put(Id::kIdAnd, into, constant(operand.mask));
    if (is_first) return put(Id::kIdNot, total);
    put(Id::kIdAndn, total, part, total);
  }

  void emit_conjunction(const WordOperation& operation) {
    if (operation.operands.empty()) return put(Id::kIdMov, total, constant(operation.kept));
    for (const WordOperand& operand : operation.operands)
      conjoin(operand, &operand == operation.operands.data());
    if (operation.kept != every_bit) put(Id::kIdAnd, total, constant(operation.kept));
  }

  void emit_combined(const WordOperation& operation, Id combine) {
    if (operation.operands.empty()) put(Id::kIdXor, total, total);
    for (const WordOperand& operand : operation.operands) {
      const bool is_first = &operand == operation.operands.data();
      const Gp& into = is_first ? total : part;
      load_masked(into, operand);
      if (operation.kind == Kind::count) put(Id::kIdPopcnt, into, into);
      if (operand.weight != 1) put(Id::kIdImul, into, constant(operand.weight));
      if (!is_first) put(combine, total, part);
    }
  }

  void emit(const WordOperation& operation) {
    switch (operation.kind) {
      case Kind::conjunction: emit_conjunction(operation); break;
      case Kind::parity: emit_combined(operation, Id::kIdXor); break;
      case Kind::count: emit_combined(operation, Id::kIdAdd); break;
      case Kind::none_set:
        emit_combined(operation, Id::kIdOr);
        put(Id::kIdCmp, total, asmjit::Imm(1));
        put(Id::kIdSbb, total, total);
        break;
      case Kind::recall:
        emit_conjunction(operation);
        put(Id::kIdMov, part, address_of(operation.target));
        put(Id::kIdXor, part, total);
        put(Id::kIdOr, changed, part);
        break;
      case Kind::loop_start:
        require(assembler_.bind(loop_ = assembler_.LUDEX_ASMJIT(newLabel, new_label)()));
        role_in_row_.reset();
        return put(Id::kIdXor, changed, changed);
      case Kind::loop_end: put(Id::kIdTest, changed, changed); return put(Id::kIdJnz, loop_);
    }
    put(Id::kIdMov, address_of(operation.target), total);
  }

  asmjit::x86::Assembler assembler_;
  std::vector<Word>& constants_;
  std::map<Word, std::size_t> constant_numbers_;
  std::optional<std::uint32_t> role_in_row_;
  asmjit::Label loop_;
};

class NativeWordKernel final : public WordKernel {
 public:
  explicit NativeWordKernel(const circuit::WordProgram& program)
      : code_([&](asmjit::CodeHolder& code) { WordEmitter(code, constants_).emit(program); }) {}

  void run(const Word* state, Word* frame, const Word* const* rows, Word* result) const override {
    code_.as<void(const Word*, Word*, const Word* const*, Word*, const Word*)>()(state, frame, rows, result,
                                                                                 constants_.data());
  }

 private:
  std::vector<Word> constants_;
  MachineCode code_;
};

}  // namespace

std::unique_ptr<WordKernel> load_x86_words(const circuit::WordProgram& program) {
  return std::make_unique<NativeWordKernel>(program);
}

}  // namespace ludex::native
