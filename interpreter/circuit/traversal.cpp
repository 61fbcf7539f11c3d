#include "interpreter/circuit/traversal.h"

#include <algorithm>

#include "base/graph.h"

namespace ludex::circuit {
namespace {

void find_loops(const Circuit& circuit, Cone& cone) {
  std::vector<Dependency> edges;
  for (const Node node : cone.nodes) {
    for (const Signal fanin : circuit.fanins(node)) edges.emplace_back(node, fanin.node());
  }
  const std::vector<std::uint32_t> component = strong_components(circuit.size(), edges);
  std::ranges::stable_sort(cone.nodes, {}, [&](Node node) { return component[node]; });
  for (auto first = cone.nodes.begin(); first != cone.nodes.end();) {
    const auto elsewhere = [&](Node node) { return component[node] != component[*first]; };
    const auto last = std::find_if(first, cone.nodes.end(), elsewhere);
    const bool recalls_itself =
        circuit.gate(*first) == Gate::recall && circuit.fanins(*first)[0].node() == *first;
    if (last - first > 1 || recalls_itself) {
      for (const Node node : cone.loops.emplace_back(first, last)) {
        cone.loop_of[node] = static_cast<std::uint32_t>(cone.loops.size() - 1);
      }
    }
    first = last;
  }
}

}  // namespace

Cone::Cone(const Circuit& circuit, std::span<const Signal> roots)
    : loop_of(circuit.size(), no_loop), uses(circuit.size()) {
  std::vector<Node> waiting;
  const auto use = [&](Signal signal) {
    if (uses[signal.node()]++ == 0) waiting.push_back(signal.node());
  };
  std::ranges::for_each(roots, use);
  bool has_recalls = false;
  while (!waiting.empty()) {
    const Node node = waiting.back();
    waiting.pop_back();
    has_recalls |= circuit.gate(node) == Gate::recall;
    operations += std::max<std::size_t>(circuit.fanins(node).size(), 1) - 1;
    std::ranges::for_each(circuit.fanins(node), use);
  }
  for (Node node = 0; node < circuit.size(); ++node) {
    if (uses[node] > 0) nodes.push_back(node);
  }
  if (has_recalls) find_loops(circuit, *this);
}

Rewriter::Rewriter(const Circuit& from, Circuit& to, InputMap inputs)
    : from_(from), to_(to), inputs_(std::move(inputs)), copies_(from.size()), copied_(from.size()) {}

Signals Rewriter::copy(std::span<const Signal> roots) {
  const Cone cone(from_, roots);
  for (const Node node : cone.nodes) {
    if (copied_[node]) continue;
    if (cone.loop_of[node] == Cone::no_loop) {
      copy_node(node, cone);
    } else {
      copy_loop(cone.loops[cone.loop_of[node]], cone);
    }
  }
  Signals copies;
  for (const Signal root : roots) copies.push_back(copy_of(root));
  return copies;
}

void Rewriter::copy_node(Node node, const Cone& cone) {
  const std::span<const Signal> fanins = from_.fanins(node);
  switch (from_.gate(node)) {
    case Gate::constant: break;
    case Gate::input:
      copies_[node] = inputs_ ? inputs_(from_.slot(node)) : to_.input(from_.slot(node));
      break;
    case Gate::conjunction: copies_[node] = copy_conjunction(node, cone); break;
    case Gate::parity: copies_[node] = to_.differ(copy_of(fanins[0]), copy_of(fanins[1])); break;
    case Gate::recall:
      copies_[node] = cone.loop_of[node] == Cone::no_loop ? copy_of(fanins[0]) : to_.recall();
  }
  copied_[node] = true;
}

void Rewriter::copy_loop(const std::vector<Node>& loop, const Cone& cone) {
  std::vector<Node> recalls;
  for (const Node node : loop) {
    if (copied_[node]) continue;
    copy_node(node, cone);
    if (from_.gate(node) == Gate::recall) recalls.push_back(node);
  }
  for (const Node node : recalls) to_.define(copies_[node], copy_of(from_.fanins(node)[0]));
}

Signal Rewriter::copy_conjunction(Node node, const Cone& /*cone*/) {
  const std::span<const Signal> fanins = from_.fanins(node);
  if (fanins.size() == 2) return to_.both(copy_of(fanins[0]), copy_of(fanins[1]));
  Signals copies;
  for (const Signal fanin : fanins) copies.push_back(copy_of(fanin));
  return to_.all(std::move(copies));
}

}  // namespace ludex::circuit
