#pragma once

#include "interpreter/circuit/traversal.h"

namespace ludex::circuit {

// Makes each round of a large loop go over its recalls backwards and then forwards. A change that runs
// against the order of a sweep moves one place in it, so sweeping both ways takes far fewer rounds.
Netlist sweep_both_ways(Netlist netlist);

}  // namespace ludex::circuit
