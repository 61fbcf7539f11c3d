#include "interpreter/circuit/passes/carry.h"

#include <algorithm>
#include <map>

namespace ludex::circuit {
namespace {

using PhaseSet = std::uint16_t;
static_assert(longest_period <= 16);

std::size_t before(std::size_t phase, const std::vector<Phase>& phases) {
  return (phase + phases.size() - 1) % phases.size();
}

// For each node of the cone, the phases in which it has the value that it had a step earlier.
std::vector<PhaseSet> find_steady(const Circuit& circuit, const Cone& cone,
                                  const std::vector<Phase>& phases) {
  std::vector<PhaseSet> steady(circuit.size(), static_cast<PhaseSet>((1U << phases.size()) - 1));
  for (const Node node : cone.nodes) {
    for (std::size_t phase = 0; circuit.gate(node) == Gate::input && phase < phases.size(); ++phase) {
      if (!phases[before(phase, phases)].unchanged[circuit.slot(node)])
        steady[node] &= static_cast<PhaseSet>(~(1U << phase));
    }
    const std::uint32_t loop = cone.loop_of[node];
    if (loop != Cone::no_loop && node != cone.loops[loop].front()) {
      steady[node] = steady[cone.loops[loop].front()];
      continue;
    }
    for (const Node member : loop == Cone::no_loop ? std::span(&node, 1) : std::span(cone.loops[loop])) {
      for (const Signal fanin : circuit.fanins(member)) steady[node] &= steady[fanin.node()];
    }
  }
  return steady;
}

// Gives a gate of their own to the fanins that are steady in the same phases.
class Regrouper final : public Rewriter {
 public:
  Regrouper(const Circuit& from, Circuit& to, Signal terminal, const std::vector<Phase>& phases)
      : Rewriter(from, to), cone_(from, {&terminal, 1}), steady_(find_steady(from, cone_, phases)) {}

 private:
  Signal copy_conjunction(Node node, const Cone& cone) override {
    constexpr std::size_t fewest_fanins = 16;
    if (cone_.uses[node] == 0 || from().fanins(node).size() < fewest_fanins)
      return Rewriter::copy_conjunction(node, cone);
    std::map<PhaseSet, Signals> groups;
    for (const Signal fanin : from().fanins(node)) groups[steady_[fanin.node()]].push_back(copy_of(fanin));
    Signals parts;
    for (auto& [phases, fanins] : groups) parts.push_back(to().all(std::move(fanins)));
    return to().all(std::move(parts));
  }

  Cone cone_;
  std::vector<PhaseSet> steady_;
};

void fold_constants(Netlist& netlist, const std::vector<Phase>& phases) {
  Phase throughout = phases.front();
  for (const Phase& phase : phases) {
    for (Slot slot = 0; slot < phase.known.size(); ++slot) {
      if (phase.known[slot] != throughout.known[slot]) throughout.known[slot].reset();
    }
  }
  Netlist folded;
  folded.outputs =
      Rewriter(netlist.circuit, folded.circuit, throughout.inputs_in(folded.circuit)).copy(netlist.outputs);
  netlist = std::move(folded);
}

// For each node, whether the phase works it out for `terminal`.
std::vector<bool> find_needed(const Circuit& circuit, Signal terminal, const Cone& cone, const Phase& phase) {
  Signals nodes = {terminal};
  for (const Node node : cone.nodes) nodes.emplace_back(node, false);
  Circuit folded;
  const Signals copies = Rewriter(circuit, folded, phase.inputs_in(folded)).copy(nodes);
  const Cone remaining(folded, std::span(copies).first(1));
  std::vector<bool> needed(circuit.size());
  for (std::size_t index = 0; index < nodes.size(); ++index)
    needed[nodes[index].node()] = !copies[index].is_constant() && remaining.uses[copies[index].node()] > 0;
  return needed;
}

// A gate that several others read counts for each, so this is only a guide.
std::vector<bool> find_costly(const Circuit& circuit, const Cone& cone) {
  constexpr std::size_t costly_gates = 16;
  std::vector<std::size_t> gates(circuit.size());
  std::vector<bool> costly(circuit.size());
  for (const Node node : cone.nodes) {
    for (const Signal fanin : circuit.fanins(node)) gates[node] += 1 + gates[fanin.node()];
    gates[node] = std::min(gates[node], costly_gates);
    costly[node] = gates[node] == costly_gates || cone.loop_of[node] != Cone::no_loop;
  }
  return costly;
}

}  // namespace

std::vector<CarriedValue> find_carried_values(Netlist& netlist, const std::vector<Phase>& phases) {
  if (phases.size() == 1) return {};
  fold_constants(netlist, phases);
  netlist = rewrite<Regrouper>(netlist, netlist.outputs.front(), phases);

  const Circuit& circuit = netlist.circuit;
  const Signal terminal = netlist.outputs.front();
  const Cone cone(circuit, {&terminal, 1});
  const std::vector<PhaseSet> steady = find_steady(circuit, cone, phases);
  const std::vector<bool> costly = find_costly(circuit, cone);
  std::vector<std::vector<bool>> needed;
  for (const Phase& phase : phases) needed.push_back(find_needed(circuit, terminal, cone, phase));

  std::map<Node, std::vector<bool>> carried;
  for (std::size_t phase = 0; phase < phases.size(); ++phase) {
    std::vector<bool> seen(circuit.size());
    for (std::vector<Node> waiting = {terminal.node()}; !waiting.empty();) {
      const Node node = waiting.back();
      waiting.pop_back();
      if (seen[node] || !costly[node]) continue;
      seen[node] = true;
      if ((steady[node] >> phase) % 2 != 0 && needed[phase][node] && needed[before(phase, phases)][node]) {
        carried.try_emplace(node, phases.size()).first->second[phase] = true;
      } else {
        for (const Signal fanin : circuit.fanins(node)) waiting.push_back(fanin.node());
      }
    }
  }
  std::vector<CarriedValue> values;
  for (auto& [node, into] : carried) values.push_back({node, std::move(into)});
  return values;
}

}  // namespace ludex::circuit
