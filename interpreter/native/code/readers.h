#pragma once

#include <optional>
#include <span>
#include <vector>

#include "interpreter/native/code/cells.h"

namespace ludex::native {

// Which cells and outputs read each node of a kernel, and how many of the cells have yet to run.
class Readers {
 public:
  using Node = circuit::Node;

  Readers(const circuit::Netlist& netlist, const std::vector<circuit::Slot>& destinations,
          const circuit::Cone& cone, const std::vector<TernaryGate>& cells);

  [[nodiscard]] std::span<const Node> of(Node node) const { return cells_of_.at(node); }
  [[nodiscard]] std::span<const std::uint32_t> outputs_of(Node node) const { return outputs_of_.at(node); }
  // The output that goes to this input's slot.
  [[nodiscard]] std::optional<std::size_t> output_over(Node node) const;
  [[nodiscard]] bool changes_nothing(std::size_t output) const { return changes_nothing_[output]; }

  void note_computed(Node node);
  [[nodiscard]] std::uint32_t waiting(Node node) const { return waiting_[node].count; }
  // For a node that just one cell is waiting for.
  [[nodiscard]] Node last_waiting(Node node) const { return waiting_[node].parity; }
  // The input in the output's slot, or else the constant.
  [[nodiscard]] Node replaced_by(std::size_t output) const { return replaced_[output]; }
  // Whether no cell needs the old value of the output's slot.
  [[nodiscard]] bool may_overwrite(std::size_t output) const { return waiting(replaced_[output]) == 0; }

 private:
  // A list for each node, in one array.
  class Lists {
   public:
    Lists() = default;
    Lists(std::size_t nodes, const std::vector<std::pair<Node, std::uint32_t>>& items);
    [[nodiscard]] std::span<const std::uint32_t> at(Node node) const {
      return std::span(items_).subspan(first_[node], first_[node + 1] - first_[node]);
    }

   private:
    std::vector<std::uint32_t> first_;
    std::vector<std::uint32_t> items_;
  };
  struct Waiting {
    std::uint32_t count = 0;
    Node parity = 0;  // of their numbers
  };
  static constexpr std::uint32_t no_output = ~0U;

  const std::vector<TernaryGate>& cells_;
  Lists cells_of_;
  Lists outputs_of_;
  std::vector<Waiting> waiting_;
  std::vector<std::uint32_t> output_over_;
  // For each output:
  std::vector<Node> replaced_;
  std::vector<bool> changes_nothing_;
};

}  // namespace ludex::native
