#pragma once

#include <string>
#include <vector>

#include "base/deadline.h"
#include "interpreter/circuit/traversal.h"
#include "interpreter/passes.h"

namespace ludex::circuit {

// Input slots of which exactly one is true, such as the moves of a role.
using OneHotGroup = std::vector<Slot>;

// For each node, whether it is a conjunction that can be merged into its one user, which is another.
std::vector<bool> conjunctions_with_one_user(const Circuit& circuit, const Cone& cone);
// The fanins of a conjunction, with those that are merged replaced by their own.
Signals conjuncts_of(const Circuit& circuit, Node node, const std::vector<bool>& merged);

// Merges nested conjunctions, reduces each function of one group alone to the smallest set of its members,
// and takes common factors out of sums of products.
Netlist simplify(const Netlist& netlist, const std::vector<OneHotGroup>& groups, WorkMeter& meter);

// Gives a gate of their own to fanins that several conjunctions have in common.
Netlist share(const Netlist& netlist, WorkMeter& meter);

// Runs the passes that are switched on over one part of a game, and tells the watcher.
struct Optimiser {
  const Passes& passes;
  WorkMeter& meter;
  std::string part;

  [[nodiscard]] Optimiser of_part(std::string name) const { return {passes, meter, std::move(name)}; }

  void simplify(Netlist& netlist, const std::vector<OneHotGroup>& groups) const;
  void share(Netlist& netlist) const;
  // Both of those, on the cone of the outputs in `circuit`.
  [[nodiscard]] Netlist extract(const Circuit& circuit, const Signals& outputs,
                                const std::vector<OneHotGroup>& groups = {}) const;

  void report(std::string_view pass, const Netlist& netlist) const;
  void report(Pass pass, std::size_t size, std::string_view unit,
              const std::function<std::string()>& listing) const;
};

}  // namespace ludex::circuit
