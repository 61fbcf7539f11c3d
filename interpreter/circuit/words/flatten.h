#pragma once

#include "base/deadline.h"
#include "interpreter/circuit/traversal.h"

namespace ludex::circuit {

// Merges each conjunction that has one use into its user, and makes a & ~(a & b) into a & ~b.
Netlist flatten(const Netlist& netlist, WorkMeter& meter);

}  // namespace ludex::circuit
