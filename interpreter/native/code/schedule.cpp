#include "interpreter/native/code/schedule.h"

#include <algorithm>
#include <optional>

#include "interpreter/circuit/passes/sweeps.h"
#include "interpreter/native/code/cells.h"
#include "interpreter/native/code/readers.h"

namespace ludex::native {
namespace {

using circuit::Cone;
using circuit::Gate;
using circuit::Node;
using circuit::Signal;
using Kind = Operation::Kind;

class Scheduler {
 public:
  Scheduler(const circuit::KernelCircuit& kernel, bool ternary, bool thrifty)
      : thrifty_(thrifty),
        netlist_(split_wide_gates(thrifty ? circuit::sweep_both_ways(kernel.netlist) : kernel.netlist)),
        circuit_(netlist_.circuit),
        destinations_(kernel.destinations),
        cone_(circuit_, netlist_.outputs),
        cells_(cover_with_cells(netlist_, cone_, ternary)),
        readers_(netlist_, destinations_, cone_, cells_),
        written_(destinations_.size()),
        ready_(circuit_.size()),
        held_inverted_(circuit_.size()),
        loop_done_(cone_.loops.size()) {}

  GateSchedule run() {
    result_.values = static_cast<Value>(circuit_.size());
    for (const Node node : cone_.nodes) {
      if (circuit_.gate(node) == Gate::input) result_.inputs.emplace_back(node, circuit_.slot(node));
      ready_[node] = circuit_.fanins(node).empty();
      if (circuit_.gate(node) == Gate::recall) prefer(circuit_.fanins(node)[0]);
    }
    for (const Signal output : netlist_.outputs) prefer(output);
    if (thrifty_) {
      // Adders were made in the order that suits them. From the outputs, every carry would have to wait.
      for (const Node node : cone_.nodes) {
        if (circuit_.gate(node) == Gate::parity && cells_[node].count > 0) make_ready(node);
      }
      for (const Signal output : netlist_.outputs) {
        if (!output.is_constant()) make_ready(output.node());
      }
    }
    for (std::size_t index = 0; index < destinations_.size(); ++index) write(index);
    return std::move(result_);
  }

 private:
  void write(std::size_t index) {
    if (written_[index] || readers_.changes_nothing(index)) return;
    written_[index] = true;
    add(Kind::write, {value_of(netlist_.outputs[index])}).slot = destinations_[index];
  }

  // Stores an output as soon as the value that it replaces has been used for the last time.
  void write_if_free(std::size_t index) {
    if (ready_[netlist_.outputs[index].node()] && readers_.may_overwrite(index)) write(index);
  }

  [[nodiscard]] bool can_run(Node node) const {
    return !ready_[node] && cone_.loop_of[node] == Cone::no_loop &&
           std::ranges::all_of(cells_[node].leaves(), [&](Node leaf) { return ready_[leaf]; });
  }

  // Runs the cells that end the life of a value that is at hand, or that need nothing else.
  void emit_with_followers(Node first) {
    for (followers_ = {first}; !followers_.empty();) {
      const Node node = followers_.back();
      followers_.pop_back();
      if (ready_[node]) continue;
      emit_cell(node);
      readers_.note_computed(node);
      if (!thrifty_ || in_loop_) continue;
      for (const std::size_t output : readers_.outputs_of(node)) {
        write_if_free(output);
        // Where facts move along, as in a list or a history, each store then waits for only one more cell.
        follow_last_reader(readers_.replaced_by(output));
      }
      for (const Node leaf : cells_[node].leaves()) {
        if (const std::optional<std::size_t> output = readers_.output_over(leaf)) write_if_free(*output);
        if (circuit_.gate(leaf) != Gate::input) follow_last_reader(leaf);
      }
      follow_last_reader(node);
      if (circuit_.gate(node) == Gate::parity) follow_siblings(node);
    }
  }

  void follow_last_reader(Node node) {
    if (readers_.waiting(node) != 1) return;
    const Node last = readers_.last_waiting(node);
    if (can_run(last)) followers_.push_back(last);
  }

  // Such as the carry beside a sum.
  void follow_siblings(Node node) {
    constexpr std::size_t most_readers = 8;
    const std::span<const Node> leaves = cells_[node].leaves();
    const Node rarest = std::ranges::min(leaves, {}, [&](Node leaf) { return readers_.of(leaf).size(); });
    if (readers_.of(rarest).size() > most_readers) return;
    for (const Node other : readers_.of(rarest)) {
      if (can_run(other) && std::ranges::is_permutation(cells_[other].leaves(), leaves))
        followers_.push_back(other);
    }
  }

  // Asks for the node to be held so that this signal needs no negation. Only a ternary cell can oblige.
  void prefer(Signal signal) {
    if (cells_[signal.node()].count > 0) held_inverted_[signal.node()] = signal.inverted();
  }

  Operation& add(Kind kind, std::initializer_list<Value> operands) {
    Operation& operation = result_.operations.emplace_back();
    operation.kind = kind;
    for (const Value operand : operands) operation.values[operation.count++] = operand;
    return operation;
  }

  Value compute(Value result, Opcode opcode, std::initializer_list<Value> operands) {
    Operation& operation = add(Kind::compute, operands);
    operation.opcode = opcode;
    operation.result = result;
    return result;
  }
  Value compute(Opcode opcode, std::initializer_list<Value> operands) {
    return compute(result_.values++, opcode, operands);
  }

  Value value_of(Signal signal) {
    if (signal.is_constant()) return compute(signal.inverted() ? Opcode::ones : Opcode::zeros, {});
    make_ready(signal.node());
    if (held_inverted_[signal.node()] == signal.inverted()) return signal.node();
    if (!ones_) ones_ = compute(Opcode::ones, {});
    return compute(Opcode::bit_xor, {signal.node(), *ones_});
  }

  [[nodiscard]] bool awaits_loop(Node node) const {
    return cone_.loop_of[node] != Cone::no_loop && !loop_done_[cone_.loop_of[node]];
  }

  // With its own stack, since a circuit can be a million gates deep.
  void make_ready(Node root) {
    std::vector<Node> waiting = {root};
    while (!waiting.empty()) {
      const Node node = waiting.back();
      if (ready_[node]) {
        waiting.pop_back();
        continue;
      }
      const std::size_t before = waiting.size();
      if (awaits_loop(node)) {
        push_inputs_of_loop(cone_.loop_of[node], waiting);
        if (waiting.size() == before) emit_loop(cone_.loop_of[node]);
        continue;
      }
      for (const Node leaf : cells_[node].leaves()) {
        if (!ready_[leaf]) waiting.push_back(leaf);
      }
      // The newest goes first. In a chain that is the link before, so each term is used as soon as it is
      // made.
      std::sort(waiting.begin() + static_cast<std::ptrdiff_t>(before), waiting.end());
      if (waiting.size() == before) emit_with_followers(node);
    }
  }

  void push_inputs_of_loop(std::uint32_t loop, std::vector<Node>& waiting) const {
    for (const Node node : cone_.loops[loop]) {
      for (const Node leaf : cells_[node].leaves()) {
        if (!ready_[leaf] && cone_.loop_of[leaf] != loop) waiting.push_back(leaf);
      }
    }
  }

  // Each recall is updated as soon as its value is known, so a change can travel far in one round.
  void emit_loop(std::uint32_t loop) {
    loop_done_[loop] = in_loop_ = true;
    std::vector<Node> recalls;
    std::ranges::copy_if(cone_.loops[loop], std::back_inserter(recalls),
                         [&](Node node) { return circuit_.gate(node) == Gate::recall; });
    for (const Node recall : recalls) {
      compute(recall, Opcode::zeros, {});
      ready_[recall] = true;
    }
    const std::size_t start = result_.operations.size();
    add(Kind::loop_start, {});
    Value changed = compute(Opcode::zeros, {});
    for (const Node recall : recalls) {
      const Value value = value_of(circuit_.fanins(recall)[0]);
      if (value == recall) continue;
      changed = compute(Opcode::bit_or, {changed, compute(Opcode::bit_xor, {value, recall})});
      add(Kind::update, {value, recall});
    }
    add(Kind::loop_while, {changed});
    keep_what_was_read_since(start);
    in_loop_ = false;
  }

  void keep_what_was_read_since(std::size_t start) {
    std::vector<Value> read;
    std::vector<Value> made;
    for (const Operation& operation : std::span(result_.operations).subspan(start)) {
      read.insert(read.end(), operation.operands().begin(), operation.operands().end());
      if (operation.kind == Kind::compute) made.push_back(operation.result);
    }
    std::ranges::sort(made);
    std::ranges::sort(read);
    read.erase(std::unique(read.begin(), read.end()), read.end());
    for (const Value value : read) {
      if (!std::ranges::binary_search(made, value)) add(Kind::keep, {value});
    }
  }

  // Negation is free: a value may be held inverted, and its users adapt.
  void emit_cell(Node node) {
    ready_[node] = true;
    const TernaryGate& cell = cells_[node];
    unsigned flips = 0;
    for (unsigned input = 0; input < cell.count; ++input)
      flips |= held_inverted_[cell.inputs[input]] ? 1U << input : 0;
    unsigned table = 0;
    for (unsigned row = 0; row < 8; ++row) table |= cell.value_at(row ^ flips) ? 1U << row : 0;
    if (cell.count == 2 && emit_binary(node, table % 16)) return;

    const Value first = cell.inputs[0];
    compute(node, Opcode::ternary,
            {first, cell.count > 1 ? cell.inputs[1] : first, cell.count > 2 ? cell.inputs[2] : first});
    result_.operations.back().table = static_cast<std::uint8_t>(held_inverted_[node] ? ~table : table);
  }

  // Fails only for a function that ignores an input, which only absorbing a cell can make.
  bool emit_binary(Node node, unsigned table) {
    const bool inverted = table % 2 != 0;
    const Value a = cells_[node].inputs[0];
    const Value b = cells_[node].inputs[1];
    switch (inverted ? table ^ 0b1111U : table) {
      case 0b1000: compute(node, Opcode::bit_and, {a, b}); break;
      case 0b1110: compute(node, Opcode::bit_or, {a, b}); break;
      case 0b0110: compute(node, Opcode::bit_xor, {a, b}); break;
      case 0b0100: compute(node, Opcode::and_not, {a, b}); break;
      case 0b0010: compute(node, Opcode::and_not, {b, a}); break;
      default: return false;
    }
    held_inverted_[node] = inverted;
    return true;
  }

  bool thrifty_;
  const circuit::Netlist netlist_;
  const circuit::Circuit& circuit_;
  const std::vector<circuit::Slot>& destinations_;
  const Cone cone_;
  const std::vector<TernaryGate> cells_;
  Readers readers_;
  std::vector<bool> written_;  // for each output
  std::vector<Node> followers_;
  bool in_loop_ = false;
  std::vector<bool> ready_;
  std::vector<bool> held_inverted_;
  std::vector<bool> loop_done_;
  std::optional<Value> ones_;
  GateSchedule result_;
};

}  // namespace

GateSchedule schedule(const circuit::KernelCircuit& kernel, bool ternary, bool thrifty) {
  return Scheduler(kernel, ternary, thrifty).run();
}

}  // namespace ludex::native
