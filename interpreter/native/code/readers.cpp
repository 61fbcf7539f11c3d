#include "interpreter/native/code/readers.h"

#include <numeric>
#include <unordered_map>

namespace ludex::native {

Readers::Lists::Lists(std::size_t nodes, const std::vector<std::pair<Node, std::uint32_t>>& items)
    : first_(nodes + 1), items_(items.size()) {
  for (const auto& [node, item] : items) ++first_[node];
  std::partial_sum(first_.begin(), first_.end(), first_.begin());
  for (auto entry = items.rbegin(); entry != items.rend(); ++entry)
    items_[--first_[entry->first]] = entry->second;
}

Readers::Readers(const circuit::Netlist& netlist, const std::vector<circuit::Slot>& destinations,
                 const circuit::Cone& cone, const std::vector<TernaryGate>& cells)
    : cells_(cells), waiting_(cells.size()), output_over_(cells.size(), no_output) {
  std::unordered_map<circuit::Slot, Node> inputs;
  std::vector<std::pair<Node, std::uint32_t>> reads;
  for (const Node node : cone.nodes) {
    if (netlist.circuit.gate(node) == circuit::Gate::input) inputs[netlist.circuit.slot(node)] = node;
    for (const Node leaf : cells[node].leaves()) {
      reads.emplace_back(leaf, node);
      waiting_[leaf] = {waiting_[leaf].count + 1, waiting_[leaf].parity ^ node};
    }
  }
  cells_of_ = {cells.size(), reads};

  reads.clear();
  for (std::uint32_t output = 0; output < destinations.size(); ++output) {
    const auto input = inputs.find(destinations[output]);
    replaced_.push_back(input == inputs.end() ? 0 : input->second);
    changes_nothing_.push_back(input != inputs.end() &&
                               netlist.outputs[output] == circuit::Signal(input->second, false));
    if (input != inputs.end()) output_over_[input->second] = output;
    reads.emplace_back(netlist.outputs[output].node(), output);
  }
  outputs_of_ = {cells.size(), reads};
}

std::optional<std::size_t> Readers::output_over(Node node) const {
  return output_over_[node] == no_output ? std::nullopt : std::optional<std::size_t>(output_over_[node]);
}

void Readers::note_computed(Node node) {
  for (const Node leaf : cells_[node].leaves())
    waiting_[leaf] = {waiting_[leaf].count - 1, waiting_[leaf].parity ^ node};
}

}  // namespace ludex::native
