#pragma once

#include <vector>

#include "interpreter/circuit/traversal.h"
#include "interpreter/deadline.h"

namespace ludex::circuit {

// Input slots of which exactly one is true, such as the moves of a role.
using OneHotGroup = std::vector<Slot>;

// Merges nested conjunctions, reduces each function of one group alone to the smallest set of its members,
// and takes common factors out of sums of products.
Netlist simplify(const Netlist& netlist, const std::vector<OneHotGroup>& groups, WorkMeter& meter);

// Gives a gate of their own to fanins that several conjunctions have in common.
Netlist share(const Netlist& netlist, WorkMeter& meter);

inline Netlist optimise(const Netlist& netlist, const std::vector<OneHotGroup>& groups, WorkMeter& meter) {
  // The first round leaves gates with a single use, which the second can merge.
  return share(simplify(simplify(netlist, groups, meter), groups, meter), meter);
}

}  // namespace ludex::circuit
