#pragma once

#include <functional>
#include <span>
#include <vector>

#include "interpreter/native/code/machine_code.h"
#include "interpreter/relational/table.h"

namespace ludex::relational {

namespace x86 = asmjit::x86;

// Writes the x86-64 code for what table.h does. That code belongs to one thread's tables, so it holds their
// addresses. A row's number is left in eax and its cells in rsi; rcx, rdx, rdi, r9 and r11 are overwritten.
class TableAssembler : public x86::Assembler {
 public:
  // A term, or where it is in memory.
  using Value = asmjit::Operand;
  using Values = std::span<const Value>;
  using Label = asmjit::Label;

  // rbp must hold `base`.
  TableAssembler(asmjit::CodeHolder& holder, const void* base) : x86::Assembler(&holder), base_(base) {}

  Label label() { return LUDEX_ASMJIT(newLabel, new_label)(); }
  static asmjit::Imm immediate(std::uint32_t bits) { return {static_cast<std::int32_t>(bits)}; }
  static x86::Mem cell(std::size_t column) {
    return x86::dword_ptr(x86::rsi, static_cast<std::int32_t>(column * sizeof(Term)));
  }
  // Use it at once, since a distant address goes through r11.
  template <class Field>
  x86::Mem at(const Field& field) {
    return at(static_cast<const void*>(&field), sizeof(Field));
  }
  void load_address(const x86::Gp& target, const void* address);
  template <class Function>
  void call_function(Function* function) {
    mov(x86::rax, reinterpret_cast<std::uintptr_t>(function));
    call(x86::rax);
  }
  void load(const x86::Gp& target, const Value& value) { emit(x86::Inst::kIdMov, target, value); }
  void store(const x86::Mem& target, const Value& value);

  // Sets the zero flag unless they have a bit in common.
  void test_bits(const std::uint64_t& field, std::uint64_t bits);

  // Code that seldom runs is kept out of the way, until write_rare_paths.
  Label rare_path(std::function<void()> write);
  void write_rare_paths();

  void load_size(const TupleTable& table) { mov(x86::eax, at(table.size_)); }
  void load_cells(const TupleTable& table);  // of the row in eax

  // Either may give no_row, or a row with another key.
  void first_in_bucket(const Index& index, Values key);
  void next_in_bucket(const Index& index);
  void check_key(const Index& index, Values key, Label differs);
  void find(const Index& index, Values key, Label absent);

  // Each goes on with the tuple's row, or jumps. `add` follows a `find` that jumped.
  void find(const TupleSet& set, Values tuple, Label absent);
  void add(const TupleSet& set, Values tuple, Label full);
  // For a tuple that is new, and that nothing will look for.
  void append(const TupleSet& set, Values tuple, Label full);
  using x86::Assembler::add;

 private:
  x86::Mem at(const void* address, std::uint32_t bytes);
  x86::Mem element(const void* array, const x86::Gp& index, std::uint32_t shift);
  std::pair<x86::Gp, std::uint32_t> scaled_row(std::size_t width);
  void load_hash(Values key);
  void fill_new_row(const TupleSet& set, Values tuple);
  void check_room(const TupleSet& set, Label full);
  void by_size(const TupleTable& table, const std::function<void()>& small,
               const std::function<void()>& large);
  void check_cell(std::size_t column, const Value& value, Label differs);

  const void* base_;
  std::vector<std::pair<Label, std::function<void()>>> rare_paths_;
};

}  // namespace ludex::relational
