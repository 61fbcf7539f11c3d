#include "interpreter/relational/code/table_assembler.h"

#include <bit>
#include <ranges>
#include <utility>

namespace ludex::relational {
namespace {

bool is_constant(const asmjit::Operand& value) { return value.LUDEX_ASMJIT(isImm, is_imm)(); }

}  // namespace

x86::Mem TableAssembler::at(const void* address, std::uint32_t bytes) {
  const std::intptr_t offset =
      reinterpret_cast<std::intptr_t>(address) - reinterpret_cast<std::intptr_t>(base_);
  if (std::in_range<std::int32_t>(offset))
    return x86::ptr(x86::rbp, static_cast<std::int32_t>(offset), bytes);
  mov(x86::r11, reinterpret_cast<std::uintptr_t>(address));
  return x86::ptr(x86::r11, 0, bytes);
}

x86::Mem TableAssembler::element(const void* array, const x86::Gp& index, std::uint32_t shift) {
  x86::Mem place = at(array, sizeof(Row));
  place.LUDEX_ASMJIT(setIndex, set_index)(index, shift);
  return place;
}

void TableAssembler::test_bits(const std::uint64_t& field, std::uint64_t bits) {
  if (std::in_range<std::uint32_t>(bits)) {
    test(at(&field, sizeof(std::uint32_t)), immediate(static_cast<std::uint32_t>(bits)));
  } else {
    mov(x86::rax, bits);
    test(at(field), x86::rax);
  }
}

void TableAssembler::load_address(const x86::Gp& target, const void* address) { lea(target, at(address, 0)); }

void TableAssembler::store(const x86::Mem& target, const Value& value) {
  if (!is_constant(value)) load(x86::ecx, value);
  emit(x86::Inst::kIdMov, target, is_constant(value) ? value : x86::ecx);
}

asmjit::Label TableAssembler::rare_path(std::function<void()> write) {
  return rare_paths_.emplace_back(label(), std::move(write)).first;
}

void TableAssembler::write_rare_paths() {
  while (!rare_paths_.empty()) {
    for (const auto& [start, write] : std::exchange(rare_paths_, {})) {
      bind(start);
      write();
    }
  }
}

// A register and a shift that give the offset of the row in eax. A multiplication would take longer.
std::pair<x86::Gp, std::uint32_t> TableAssembler::scaled_row(std::size_t width) {
  const std::uint32_t shift = width % 2 == 0 ? 3 : 2;
  const std::size_t factor = width * sizeof(Term) >> shift;
  if (factor == 1) return {x86::rax, shift};
  if (factor == 2 || factor == 3 || factor == 5) {
    lea(x86::ecx, x86::ptr(x86::rax, x86::rax, static_cast<std::uint32_t>(std::countr_zero(factor - 1))));
  } else {
    imul(x86::ecx, x86::eax, factor);
  }
  return {x86::rcx, shift};
}

void TableAssembler::load_cells(const TupleTable& table) {
  mov(x86::rsi, at(table.cells_.data()));
  const auto [row, shift] = scaled_row(table.width());
  lea(x86::rsi, x86::ptr(x86::rsi, row, shift));
}

// Into edx. It is hash_of multiplied out, so that the products do not wait for each other.
void TableAssembler::load_hash(Values key) {
  std::uint32_t weight = 1;
  std::uint32_t of_constants = 0;
  bool begun = false;
  for (const Value& part : key | std::views::reverse) {
    weight *= hash_multiplier;
    if (is_constant(part)) {
      of_constants += weight * static_cast<std::uint32_t>(part.as<asmjit::Imm>().value());
      continue;
    }
    emit(x86::Inst::kIdImul, begun ? x86::ecx : x86::edx, part, immediate(weight));
    if (std::exchange(begun, true)) add(x86::edx, x86::ecx);
  }
  if (!begun) {
    mov(x86::edx, immediate(of_constants));
  } else if (of_constants != 0) {
    add(x86::edx, immediate(of_constants));
  }
}

void TableAssembler::check_cell(std::size_t column, const Value& value, Label differs) {
  if (!is_constant(value)) load(x86::ecx, value);
  emit(x86::Inst::kIdCmp, cell(column), is_constant(value) ? value : x86::ecx);
  jne(differs);
}

// A table that is small now is likely to stay so, and one that is not cannot become so.
void TableAssembler::by_size(const TupleTable& table, const std::function<void()>& small,
                             const std::function<void()>& large) {
  if (!table.is_small()) return large();
  const Label done = label();
  cmp(at(table.capacity_), TupleTable::few_rows);
  ja(rare_path([this, large, done] {
    large();
    jmp(done);
  }));
  small();
  bind(done);
}

void TableAssembler::first_in_bucket(const Index& index, Values key) {
  if (index.is_final_ && !index.table().is_small()) {
    load_hash(key);
    shr(x86::edx, index.shift_);
    mov(x86::eax, element(index.buckets_, x86::rdx, 2));
    return;
  }
  const auto last_row = [&] {
    load_size(index.table());
    dec(x86::eax);
  };
  by_size(index.table(), last_row, [this, &index, parts = std::vector(key.begin(), key.end())] {
    load_hash(parts);
    mov(x86::ecx, at(index.shift_));
    shr(x86::edx, x86::cl);
    mov(x86::rax, at(index.buckets_));
    mov(x86::eax, x86::dword_ptr(x86::rax, x86::rdx, 2));
  });
}

void TableAssembler::next_in_bucket(const Index& index) {
  if (index.is_final_ && !index.table().is_small()) {
    mov(x86::eax, element(&index.links_[Index::place_of(0)], x86::rax, 3));
    return;
  }
  const auto row_before = [&] { dec(x86::eax); };
  by_size(index.table(), row_before, [this, &index] {
    mov(x86::rdx, at(index.links_.data()));
    mov(x86::eax,
        x86::dword_ptr(x86::rdx, x86::rax, 3, static_cast<std::int32_t>(Index::place_of(0) * sizeof(Row))));
  });
}

void TableAssembler::check_key(const Index& index, Values key, Label differs) {
  if (index.is_final_) {
    const auto [row, shift] = scaled_row(index.table().width());
    lea(x86::rsi, element(index.table()[0], row, shift));
  } else {
    load_cells(index.table());
  }
  for (std::size_t part = 0; part < key.size(); ++part) check_cell(index.columns()[part], key[part], differs);
}

void TableAssembler::find(const Index& index, Values key, Label absent) {
  const Label again = label();
  first_in_bucket(index, key);
  bind(again);
  cmp(x86::eax, immediate(no_row));
  je(absent);
  check_key(index, key, rare_path([this, &index, again] {
              next_in_bucket(index);
              jmp(again);
            }));
}

// It leaves the slot's number in rdx, and the slots in r9.
void TableAssembler::find(const TupleSet& set, Values tuple, Label absent) {
  if (tuple.empty()) {
    xor_(x86::eax, x86::eax);
    cmp(x86::eax, at(set.table_.size_));
    je(absent);
    mov(x86::rsi, at(set.table_.cells_.data()));
    return;
  }
  const Label again = label();
  const Label collision = rare_path([this, &set, again] {
    inc(x86::edx);
    and_(x86::edx, at(set.last_slot_));
    jmp(again);
  });
  load_hash(tuple);
  mov(x86::ecx, at(set.shift_));
  shr(x86::edx, x86::cl);
  mov(x86::r9, at(set.slots_.data()));
  bind(again);
  mov(x86::eax, x86::dword_ptr(x86::r9, x86::rdx, 2));
  sub(x86::eax, at(set.base_));
  cmp(x86::eax, at(set.table_.size_));
  jae(absent);
  load_cells(set.table_);
  for (std::size_t column = 0; column < tuple.size(); ++column) check_cell(column, tuple[column], collision);
}

void TableAssembler::check_room(const TupleSet& set, Label full) {
  load_size(set.table_);
  cmp(x86::eax, at(set.table_.capacity_));
  je(full);
}

void TableAssembler::fill_new_row(const TupleSet& set, Values tuple) {
  inc(at(set.table_.size_));
  load_cells(set.table_);
  for (std::size_t column = 0; column < tuple.size(); ++column) store(cell(column), tuple[column]);
}

void TableAssembler::append(const TupleSet& set, Values tuple, Label full) {
  check_room(set, full);
  fill_new_row(set, tuple);
}

void TableAssembler::add(const TupleSet& set, Values tuple, Label full) {
  if (tuple.empty()) return append(set, tuple, full);
  check_room(set, full);
  mov(x86::ecx, at(set.base_));
  add(x86::ecx, x86::eax);
  mov(x86::dword_ptr(x86::r9, x86::rdx, 2), x86::ecx);
  fill_new_row(set, tuple);
}

}  // namespace ludex::relational
