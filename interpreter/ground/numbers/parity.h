#pragma once

#include <span>
#include <utility>

#include "interpreter/circuit/circuit.h"

// The gates that hashes need.
namespace ludex::circuit {

using RankedSignal = std::pair<std::uint32_t, Signal>;

// Whether an odd number of the terms hold. They are sorted by rank, and the tree follows the bits of the
// ranks, so that parities of some of the same terms share its lower levels.
Signal parity_of(Circuit& circuit, std::span<const RankedSignal> terms);

// The signal, in a single gate if it says "one and not the other, or the other and not the one".
Signal as_parity(Circuit& circuit, Signal signal);

}  // namespace ludex::circuit
