#include "interpreter/tactics/implication.h"

#include <algorithm>
#include <unordered_map>
#include <unordered_set>

namespace ludex::tactics {

using circuit::Gate;
using circuit::Node;
using circuit::Signal;

std::vector<Node> nodes_below(const circuit::Circuit& circuit, std::span<const Signal> roots) {
  std::unordered_set<Node> met;
  for (circuit::Signals waiting(roots.begin(), roots.end()); !waiting.empty();) {
    const Node node = waiting.back().node();
    waiting.pop_back();
    if (met.insert(node).second && circuit.gate(node) != Gate::recall)
      std::ranges::copy(circuit.fanins(node), std::back_inserter(waiting));
  }
  std::vector<Node> nodes(met.begin(), met.end());
  std::ranges::sort(nodes);
  return nodes;
}

std::vector<std::vector<bool>> implications(const circuit::Circuit& circuit,
                                            std::span<const circuit::Signals> premises,
                                            std::span<const Signal> conclusions, WorkMeter& meter) {
  const std::vector<Node> nodes = nodes_below(circuit, conclusions);
  std::vector<std::vector<bool>> answers(premises.size());
  for (std::size_t first = 0; first < premises.size(); first += 64) {
    const std::size_t count = std::min<std::size_t>(64, premises.size() - first);
    // By Signal::code, with a bit for each premise.
    std::unordered_map<std::uint32_t, Word> holds = {{circuit::always.code(), ~Word{0}}};
    for (std::size_t bit = 0; bit < count; ++bit) {
      for (const Signal literal : premises[first + bit]) holds[literal.code()] |= Word{1} << bit;
    }
    for (const Node node : nodes) {
      meter.spend(1 + circuit.fanins(node).size());
      if (circuit.gate(node) != Gate::conjunction) continue;
      Word& is_true = holds[Signal(node, false).code()] = ~Word{0};
      Word& is_false = holds[Signal(node, true).code()];
      for (const Signal fanin : circuit.fanins(node)) {
        is_true &= holds[fanin.code()];
        is_false |= holds[(!fanin).code()];
      }
    }
    for (const Signal conclusion : conclusions) {
      const Word follows = holds[conclusion.code()];
      for (std::size_t bit = 0; bit < count; ++bit) answers[first + bit].push_back((follows >> bit) % 2 != 0);
    }
  }
  return answers;
}

}  // namespace ludex::tactics
