#pragma once

#include <vector>

#include "interpreter/circuit/passes/phases.h"

// The test for the end of the game runs at every step, though a step may leave most of what it reads alone,
// such as the other player's stones. Those parts take their value from the step before.
namespace ludex::circuit {

struct CarriedValue {
  Node node = 0;
  std::vector<bool> carried_into;  // for each phase
};

// The first output is `terminal`. The netlist is regrouped so that each value is a node of it.
std::vector<CarriedValue> find_carried_values(Netlist& netlist, const std::vector<Phase>& phases);

}  // namespace ludex::circuit
