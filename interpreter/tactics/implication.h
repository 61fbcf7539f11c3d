#pragma once

#include <span>

#include "base/deadline.h"
#include "interpreter/circuit/circuit.h"
#include "interpreter/state.h"

namespace ludex::tactics {

// The nodes that the roots depend on, in order. Unlike a Cone it takes no time for the rest of the circuit,
// and stops at recalls.
std::vector<circuit::Node> nodes_below(const circuit::Circuit& circuit,
                                       std::span<const circuit::Signal> roots);

// For each premise, which is a set of inputs or their negations, whether each conclusion follows by
// propagating constants.
std::vector<std::vector<bool>> implications(const circuit::Circuit& circuit,
                                            std::span<const circuit::Signals> premises,
                                            std::span<const circuit::Signal> conclusions, WorkMeter& meter);

}  // namespace ludex::tactics
