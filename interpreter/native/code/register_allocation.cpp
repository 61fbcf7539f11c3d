#include <algorithm>
#include <limits>
#include <optional>
#include <unordered_map>
#include <utility>

#include "base/assert.h"
#include "interpreter/native/code/instructions.h"
#include "interpreter/native/code/schedule.h"

namespace ludex::native {
namespace {

using Kind = Operation::Kind;
using Register = std::uint8_t;
using Time = std::uint32_t;

constexpr Time never_again = std::numeric_limits<Time>::max();
constexpr Value no_value = std::numeric_limits<Value>::max();
constexpr Register no_register = std::numeric_limits<Register>::max();

// Belady's rule: when a register is needed, give up the value whose next use is furthest away.
class Allocator {
 public:
  Allocator(const GateSchedule& schedule, Register registers)
      : operations_(schedule.operations),
        values_(schedule.values),
        registers_(registers),
        held_(registers, no_value),
        use_after_(operations_.size()) {
    for (auto time = static_cast<Time>(operations_.size()); time-- > 0;) {
      const std::span<const Value> operands = operations_[time].operands();
      for (std::size_t index = 0; index < operands.size(); ++index)
        use_after_[time][index] = values_[operands[index]].next_use;
      for (const Value operand : operands) values_[operand].next_use = time;
    }
    for (const auto& [value, slot] : schedule.inputs) {
      values_[value].home = {Place::Area::plane, slot};
      input_in_slot_[slot] = value;
    }
  }

  VectorProgram run() {
    for (now_ = 0; now_ < operations_.size(); ++now_) {
      const Operation& operation = operations_[now_];
      switch (operation.kind) {
        case Kind::compute: compute(operation); break;
        case Kind::write: write(operation); break;
        case Kind::update: update(operation); break;
        case Kind::loop_start: start_loop(); break;
        case Kind::loop_while: emit({Opcode::loop_while, in_register(operation.values[0]), 0, 0, {}}); break;
        case Kind::keep: break;
      }
      pass_operands();
      for (const Value operand : operation.operands()) release_if_dead(operand);
    }
    return std::move(program_);
  }

 private:
  struct Whereabouts {
    Time next_use = never_again;
    Register in = no_register;
    Place home;  // a register here means that no copy is in memory

    [[nodiscard]] bool in_memory() const { return home.area != Place::Area::vector_register; }
  };

  void emit(const Instruction& instruction) { program_.instructions.push_back(instruction); }

  // From here on, the operands count as needed only for their later uses.
  void pass_operands() {
    const std::span<const Value> operands = operations_[now_].operands();
    for (std::size_t index = 0; index < operands.size(); ++index)
      values_[operands[index]].next_use = use_after_[now_][index];
  }

  void leave_register(Value value) {
    if (values_[value].in != no_register) held_[std::exchange(values_[value].in, no_register)] = no_value;
  }

  void hold(Value value, Register in) {
    held_[in] = value;
    values_[value].in = in;
  }

  void release_if_dead(Value value) {
    Whereabouts& where = values_[value];
    if (where.next_use != never_again) return;
    leave_register(value);
    if (where.home.area == Place::Area::scratch) free_scratch_.push_back(where.home.index);
    where.home = {};
  }

  void vacate(Register in) {
    if (held_[in] == no_value) return;
    Whereabouts& where = values_[held_[in]];
    if (!where.in_memory() && where.next_use != never_again) {
      if (free_scratch_.empty()) free_scratch_.push_back(program_.scratch_slots++);
      where.home = {Place::Area::scratch, free_scratch_.back()};
      free_scratch_.pop_back();
      emit({Opcode::store, in, 0, 0, where.home});
    }
    leave_register(held_[in]);
  }

  [[nodiscard]] Time next_use_of_register(Register in) const {
    return held_[in] == no_value ? never_again : values_[held_[in]].next_use;
  }

  [[nodiscard]] Register least_needed() const {
    Register best = 0;
    for (Register in = 1; in < registers_; ++in) {
      if (next_use_of_register(in) > next_use_of_register(best)) best = in;
    }
    return best;
  }

  Register take_register() {
    const Register in = least_needed();
    vacate(in);
    return in;
  }

  Register in_register(Value value) {
    if (values_[value].in == no_register) {
      LUDEX_ASSERT(values_[value].in_memory());
      const Register in = take_register();
      emit({Opcode::load, in, 0, 0, values_[value].home});
      hold(value, in);
    }
    return values_[value].in;
  }

  // One operand may stay in memory: the one that would gain least from a register, if it would gain nothing.
  [[nodiscard]] std::optional<std::size_t> operand_to_leave(const Operation& operation) const {
    std::optional<std::size_t> best;
    for (std::size_t index = operation.opcode == Opcode::and_not ? 1 : 0; index < operation.count; ++index) {
      const Value value = operation.values[index];
      if (values_[value].in != no_register || std::ranges::count(operation.operands(), value) > 1) continue;
      if (!best || use_after_[now_][index] >= use_after_[now_][*best]) best = index;
    }
    if (!best) return best;
    const Time horizon = std::min(next_use_of_register(least_needed()), now_ + registers_);
    return use_after_[now_][*best] >= horizon ? best : std::nullopt;
  }

  void compute(const Operation& operation) {
    Instruction instruction{operation.opcode, 0, 0, 0, {}};
    std::array<std::size_t, 3> order = {0, 1, 2};
    std::array<Register, 3> registers{};
    if (operation.count > 0) {
      const std::optional<std::size_t> left = operand_to_leave(operation);
      const std::size_t last = operation.count - 1U;
      std::swap(order[last], order[left.value_or(last)]);
      for (std::size_t index = 0; index < operation.count; ++index) {
        if (index != left) registers[index] = in_register(operation.values[index]);
      }
      if (operation.opcode == Opcode::ternary) prefer_to_overwrite_dead(order, left ? 2 : 3);
      instruction.source = registers[order[last - 1]];
      instruction.operand = left ? values_[operation.values[*left]].home
                                 : Place{Place::Area::vector_register, registers[order[last]]};
    }
    if (operation.opcode == Opcode::ternary) {
      instruction.target = register_to_overwrite(order[0], registers[order[0]]);
      instruction.table = reorder(operation.table, order);
    } else {
      pass_operands();
      instruction.target = take_register();
    }
    emit(instruction);
    hold(operation.result, instruction.target);
    release_if_dead(operation.result);
  }

  void prefer_to_overwrite_dead(std::array<std::size_t, 3>& order, std::ptrdiff_t in_registers) const {
    const auto later_use = [&](std::size_t index) { return use_after_[now_][index]; };
    std::swap(order[0],
              *std::ranges::max_element(order.begin(), order.begin() + in_registers, {}, later_use));
  }

  // A ternary instruction overwrites its first operand, so one that is still needed is copied first.
  Register register_to_overwrite(std::size_t operand, Register in) {
    const Value value = operations_[now_].values[operand];
    const Time later_use = use_after_[now_][operand];
    const bool needed_soon = later_use < next_use_of_register(least_needed());
    if (later_use == never_again || (values_[value].in_memory() && !needed_soon)) {
      leave_register(value);
      return in;
    }
    const Register copy = take_register();
    emit({Opcode::load, copy, 0, 0, {Place::Area::vector_register, in}});
    return copy;
  }

  static std::uint8_t reorder(std::uint8_t table, const std::array<std::size_t, 3>& order) {
    unsigned result = 0;
    for (unsigned row = 0; row < 8; ++row) {
      const unsigned old_row = (row / 4) << order[0] | (row / 2 % 2) << order[1] | (row % 2) << order[2];
      result |= (table >> old_row) % 2U << row;
    }
    return static_cast<std::uint8_t>(result);
  }

  void write(const Operation& operation) {
    const Place plane{Place::Area::plane, operation.slot};
    const Register from = in_register(operation.values[0]);
    if (const auto input = input_in_slot_.find(operation.slot); input != input_in_slot_.end()) {
      // The plane's old value is about to go, but may still be needed.
      if (values_[input->second].next_use != never_again) in_register(input->second);
      values_[input->second].home = {};
    }
    emit({Opcode::store, from, 0, 0, plane});
    if (!values_[operation.values[0]].in_memory()) values_[operation.values[0]].home = plane;
  }

  // Every round must start with the values in the same places, and memory is the simplest such place.
  void start_loop() {
    for (Register in = 0; in < registers_; ++in) vacate(in);
    emit({Opcode::loop_start, 0, 0, 0, {}});
  }

  void update(const Operation& operation) {
    const Value recall = operation.values[1];
    emit({Opcode::store, in_register(operation.values[0]), 0, 0, values_[recall].home});
    leave_register(recall);
  }

  const std::vector<Operation>& operations_;
  std::vector<Whereabouts> values_;
  Register registers_;
  std::vector<Value> held_;                     // for each register
  std::vector<std::array<Time, 3>> use_after_;  // for each operation and operand
  std::unordered_map<circuit::Slot, Value> input_in_slot_;
  std::vector<std::uint32_t> free_scratch_;
  Time now_ = 0;
  VectorProgram program_;
};

}  // namespace

VectorProgram generate_code(const circuit::KernelCircuit& kernel, Target target, const Passes& passes) {
  VectorProgram program =
      Allocator(schedule(kernel, target.has_ternary, passes.has(Pass::order)), target.registers).run();
  program.short_addresses = passes.has(Pass::addressing);
  return program;
}

}  // namespace ludex::native
