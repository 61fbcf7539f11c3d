#include "interpreter/circuit/passes/sweeps.h"

#include <algorithm>
#include <unordered_map>

namespace ludex::circuit {
namespace {

class Sweeper {
 public:
  Sweeper(Circuit& circuit, const Cone& cone, std::uint32_t loop)
      : circuit_(circuit), cone_(cone), loop_(loop) {}

  void run(std::vector<Node> recalls) {
    for (const Node recall : recalls) latest_[recall] = {recall, false};
    for (int sweep = 0; sweep < 2; ++sweep) {
      std::ranges::reverse(recalls);
      gates_.clear();
      for (const Node recall : recalls) latest_[recall] = evaluate(circuit_.fanins(recall)[0]);
    }
    for (const Node recall : recalls) circuit_.define({recall, false}, latest_[recall]);
  }

 private:
  Signal evaluate(Signal signal) {
    const Node node = signal.node();
    if (cone_.loop_of[node] != loop_) return signal;
    if (circuit_.gate(node) == Gate::recall) return latest_[node].inverted_if(signal.inverted());
    if (!gates_.contains(node)) {
      Signals fanins(circuit_.fanins(node).begin(), circuit_.fanins(node).end());
      for (Signal& fanin : fanins) fanin = evaluate(fanin);
      gates_[node] = circuit_.gate(node) == Gate::parity ? circuit_.differ(fanins[0], fanins[1])
                                                         : circuit_.all(std::move(fanins));
    }
    return gates_[node].inverted_if(signal.inverted());
  }

  Circuit& circuit_;
  const Cone& cone_;
  std::uint32_t loop_;
  std::unordered_map<Node, Signal> latest_;  // of each recall
  std::unordered_map<Node, Signal> gates_;   // as this sweep has worked them out
};

}  // namespace

Netlist sweep_both_ways(Netlist netlist) {
  constexpr std::size_t fewest_recalls = 24;
  const Cone cone(netlist.circuit, netlist.outputs);
  for (std::uint32_t loop = 0; loop < cone.loops.size(); ++loop) {
    std::vector<Node> recalls;
    std::ranges::copy_if(cone.loops[loop], std::back_inserter(recalls),
                         [&](Node node) { return netlist.circuit.gate(node) == Gate::recall; });
    if (recalls.size() >= fewest_recalls) Sweeper(netlist.circuit, cone, loop).run(std::move(recalls));
  }
  return netlist;
}

}  // namespace ludex::circuit
