#pragma once

#include <array>
#include <map>
#include <optional>
#include <vector>

#include "base/deadline.h"
#include "interpreter/ground/lookahead/assumptions.h"

namespace ludex::circuit {

// Adds to a circuit what some of its signals, the roots, would be if a few inputs had other values. It builds
// only the gates that differ. Wide gates are read as balanced trees, so that variants share most of them.
class Variant {
 public:
  struct Change {
    Slot slot = 0;
    Signal value;
    bool is_assignment = false;  // this fact, or another value of its var, is made true
  };

  Variant(Circuit& circuit, const Signals& roots, Assumptions& assumptions, WorkMeter& meter);

  // The inputs that the roots read.
  [[nodiscard]] const std::map<Slot, Node>& inputs() const { return inputs_; }

  // Replaces the last call's changes. The assumptions must stay as they are until the next.
  void suppose(const std::vector<Change>& changes);
  // Makes these changes for good. Nothing may be assumed.
  void rebase(const std::vector<Change>& changes);

  // The roots that the changes reach, in order.
  [[nodiscard]] std::vector<std::size_t> roots_reached() const;
  [[nodiscard]] Signal base_of(std::size_t root) const { return base(gates_.outputs[root]); }
  // Both are right wherever the assumptions hold. The second suits changes to constants.
  Signal value_of(std::size_t root) { return value(gates_.outputs[root]); }
  Signal by_derivations(std::size_t root);

 private:
  // What has been worked out for a node that the changes reach.
  struct Findings {
    std::uint32_t version = 0;
    bool follows_an_assignment = false;
    std::optional<Signal> value, difference;
    std::array<std::optional<Signal>, 2> kept, gained;  // of the node, and of its negation
  };

  void index_gates();
  void gather_parity_terms();
  [[nodiscard]] bool is_reached(Node node) const { return findings_[node].version == version_; }
  [[nodiscard]] bool is_plain_conjunction(Node node) const {
    return gates_.circuit.gate(node) == Gate::conjunction && cone_.loop_of[node] == Cone::no_loop;
  }
  [[nodiscard]] Signal base(Signal signal) const {
    return base_[signal.node()].inverted_if(signal.inverted());
  }

  [[nodiscard]] bool stays_false(Node node) const;
  void spread(const std::vector<Change>& changes, bool assignments);
  void evaluate_in_order();
  Signal value(Signal signal);
  Signal conjunction(Node node);
  void rebuild_loop(const std::vector<Node>& loop);
  Signal difference(Node node);
  Signal without_decided_branches(Signal signal, int levels);
  Signal kept(Signal signal);
  Signal gained(Signal signal);

  Circuit& circuit_;
  Assumptions& assumptions_;
  WorkMeter& meter_;
  Signals base_;   // in circuit_, for each node of gates_
  Netlist gates_;  // none has more than two fanins
  Cone cone_;
  bool too_deep_to_recurse_ = false;
  std::map<Slot, Node> inputs_;
  std::multimap<Node, std::size_t> roots_;
  // For each node:
  std::vector<std::vector<Node>> users_;
  std::vector<bool> is_root_;
  std::vector<std::vector<Node>> parity_terms_;  // sorted, if it tops a tree of parity gates
  std::vector<Findings> findings_;

  std::uint32_t version_ = 1;
  std::vector<Node> reached_;
};

}  // namespace ludex::circuit
