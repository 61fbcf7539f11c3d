#pragma once

#include <functional>
#include <span>
#include <string>
#include <vector>

#include "interpreter/circuit/circuit.h"

namespace ludex::circuit {

// The nodes that some roots depend on, each after its fanins, except within a loop.
struct Cone {
  static constexpr std::uint32_t no_loop = ~0U;

  Cone(const Circuit& circuit, std::span<const Signal> roots);

  std::vector<Node> nodes;
  // The nodes of each set that depend on each other, in order of number. They are adjacent in `nodes`.
  std::vector<std::vector<Node>> loops;
  // For every node of the circuit:
  std::vector<std::uint32_t> loop_of;
  std::vector<std::uint32_t> uses;  // by roots and gates of the cone

  // The number of two-input gates that it comes to.
  std::size_t operations = 0;
};

// Copies parts of one circuit into another, which folds and shares them afresh. Recalls that are on no cycle
// disappear. Passes derive from it to change gates on the way.
class Rewriter {
 public:
  using InputMap = std::function<Signal(Slot)>;

  // Without an InputMap, inputs keep their slots.
  Rewriter(const Circuit& from, Circuit& to, InputMap inputs = {});
  Rewriter(const Rewriter&) = delete;
  Rewriter& operator=(const Rewriter&) = delete;
  virtual ~Rewriter() = default;

  // Cuts the copy off at this node.
  void replace(Node node, Signal replacement) {
    copies_[node] = replacement;
    copied_[node] = true;
  }
  // Later calls reuse what earlier ones copied.
  Signals copy(std::span<const Signal> roots);

 protected:
  virtual Signal copy_conjunction(Node node, const Cone& cone);

  [[nodiscard]] const Circuit& from() const { return from_; }
  [[nodiscard]] Circuit& to() const { return to_; }
  [[nodiscard]] Signal copy_of(Signal signal) const {
    return copies_[signal.node()].inverted_if(signal.inverted());
  }

 private:
  void copy_node(Node node, const Cone& cone);
  void copy_loop(const std::vector<Node>& loop, const Cone& cone);

  const Circuit& from_;
  Circuit& to_;
  InputMap inputs_;
  Signals copies_;
  std::vector<bool> copied_;
};

// A circuit with the signals that matter in it.
struct Netlist {
  Circuit circuit;
  Signals outputs;
};

// A netlist to run on planes of memory. All inputs are read before any output is written.
struct KernelCircuit {
  Netlist netlist;
  std::vector<Slot> destinations;  // for each output
  std::string name;

  void write(Slot slot, Signal value) {
    netlist.outputs.push_back(value);
    destinations.push_back(slot);
  }
  void write_from(Slot first, const Signals& values) {
    for (const Signal value : values) write(first++, value);
  }
  [[nodiscard]] std::size_t operations() const {
    return Cone(netlist.circuit, netlist.outputs).operations + destinations.size();
  }
};

// The result of running a Rewriter over a whole netlist.
template <class Pass, class... Arguments>
Netlist rewrite(const Netlist& netlist, Arguments&&... arguments) {
  Netlist result;
  result.outputs =
      Pass(netlist.circuit, result.circuit, std::forward<Arguments>(arguments)...).copy(netlist.outputs);
  return result;
}

}  // namespace ludex::circuit
