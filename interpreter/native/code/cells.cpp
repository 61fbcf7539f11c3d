#include "interpreter/native/code/cells.h"

#include <algorithm>
#include <boost/container/small_vector.hpp>
#include <optional>

namespace ludex::native {
namespace {

using circuit::Circuit;
using circuit::Cone;
using circuit::Gate;
using circuit::Node;
using circuit::Signal;

class Splitter final : public circuit::Rewriter {
 public:
  using Rewriter::Rewriter;

 private:
  // A chain holds one partial result in a register, where a tree would hold several.
  Signal copy_conjunction(Node node, const Cone& /*cone*/) override {
    Signal result = circuit::always;
    for (const Signal fanin : from().fanins(node)) result = to().both(result, copy_of(fanin));
    return result;
  }
};

bool has_recall_outside_loops(const circuit::Netlist& netlist) {
  const Cone cone(netlist.circuit, netlist.outputs);
  return std::ranges::any_of(cone.nodes, [&](Node node) {
    return netlist.circuit.gate(node) == Gate::recall && cone.loop_of[node] == Cone::no_loop;
  });
}

TernaryGate cell_of_gate(const Circuit& circuit, Node node) {
  const std::span<const Signal> fanins = circuit.fanins(node);
  TernaryGate cell{{fanins[0].node(), fanins[1].node(), 0}, 2, 0};
  for (unsigned row = 0; row < 8; ++row) {
    const bool a = (row % 2 != 0) != fanins[0].inverted();
    const bool b = (row / 2 % 2 != 0) != fanins[1].inverted();
    if (circuit.gate(node) == Gate::parity ? a != b : a && b)
      cell.table |= static_cast<std::uint8_t>(1U << row);
  }
  return cell;
}

// `outer` with the leaf `node` replaced by its cell, if that fits.
std::optional<TernaryGate> absorb(const TernaryGate& outer, Node node, const TernaryGate& inner) {
  TernaryGate merged;
  const auto place_of = [&](Node leaf) {
    return static_cast<unsigned>(std::ranges::find(merged.leaves(), leaf) - merged.leaves().begin());
  };
  for (const TernaryGate* cell : {&outer, &inner}) {
    for (const Node leaf : cell->leaves()) {
      if (leaf == node || place_of(leaf) < merged.count) continue;
      if (merged.count == merged.inputs.size()) return std::nullopt;
      merged.inputs[merged.count++] = leaf;
    }
  }
  for (unsigned row = 0; row < 8; ++row) {
    const auto evaluate = [&](const TernaryGate& cell, bool node_value) {
      unsigned own_row = 0;
      for (unsigned input = 0; input < cell.count; ++input) {
        const Node leaf = cell.inputs[input];
        if (leaf == node ? node_value : (row >> place_of(leaf)) % 2 != 0) own_row |= 1U << input;
      }
      return cell.value_at(own_row);
    };
    if (evaluate(outer, evaluate(inner, false))) merged.table |= static_cast<std::uint8_t>(1U << row);
  }
  return merged;
}

class GatePacker {
 public:
  GatePacker(const circuit::Netlist& netlist, const Cone& cone, std::vector<TernaryGate>& cells)
      : cells_(cells), users_(cells.size()), must_stay_(cells.size()) {
    for (const Signal output : netlist.outputs) must_stay_[output.node()] = true;
    for (const Node node : cone.nodes) {
      if (netlist.circuit.gate(node) == Gate::recall)
        must_stay_[netlist.circuit.fanins(node)[0].node()] = true;
      for (const Node leaf : cells[node].leaves()) users_[leaf].push_back(node);
    }
  }

  // Removes the node if every user can absorb it.
  void try_to_remove(Node node, std::size_t most_users) {
    if (must_stay_[node] || cells_[node].count == 0) return;
    Users& users = users_[node];
    const auto removed = [&](Node user) { return cells_[user].count == 0; };
    users.erase(std::remove_if(users.begin(), users.end(), removed), users.end());
    if (users.size() > most_users) return;

    boost::container::small_vector<TernaryGate, 4> merged;
    for (const Node user : users) {
      const std::optional<TernaryGate> cell = absorb(cells_[user], node, cells_[node]);
      if (!cell) return;
      merged.push_back(*cell);
    }
    for (std::size_t index = 0; index < users.size(); ++index) {
      for (const Node leaf : cells_[node].leaves()) {
        if (std::ranges::count(cells_[users[index]].leaves(), leaf) == 0)
          users_[leaf].push_back(users[index]);
      }
      cells_[users[index]] = merged[index];
    }
    cells_[node] = {};
  }

 private:
  using Users = boost::container::small_vector<Node, 2>;

  std::vector<TernaryGate>& cells_;
  std::vector<Users> users_;
  std::vector<bool> must_stay_;
};

}  // namespace

circuit::Netlist split_wide_gates(const circuit::Netlist& netlist) {
  circuit::Netlist split = circuit::rewrite<Splitter>(netlist);
  // Removing a recall can fold constants, and so break another loop.
  while (has_recall_outside_loops(split)) split = circuit::rewrite<Splitter>(split);
  return split;
}

std::vector<TernaryGate> cover_with_cells(const circuit::Netlist& netlist, const Cone& cone, bool ternary) {
  const Circuit& circuit = netlist.circuit;
  std::vector<TernaryGate> cells(circuit.size());
  for (const Node node : cone.nodes) {
    if (circuit.fanins(node).size() == 2) cells[node] = cell_of_gate(circuit, node);
  }
  if (!ternary) return cells;

  // Parities go first, so that a full adder becomes two cells before its inputs can claim the room.
  constexpr std::size_t most_users = 8;
  GatePacker packer(netlist, cone, cells);
  for (const Node node : cone.nodes) {
    if (circuit.gate(node) == Gate::parity) packer.try_to_remove(node, 2);
  }
  for (const Node node : cone.nodes) packer.try_to_remove(node, 1);
  for (const Node node : cone.nodes) packer.try_to_remove(node, most_users);
  return cells;
}

}  // namespace ludex::native
