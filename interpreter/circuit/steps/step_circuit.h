#pragma once

#include <optional>

#include "interpreter/circuit/passes/carry.h"
#include "interpreter/circuit/passes/exclusions.h"
#include "interpreter/circuit/steps/playout_layout.h"
#include "interpreter/circuit/steps/step_logic.h"

namespace ludex::circuit {

// What the steps of all phases are built from.
struct StepSource {
  const GroundGame& game;
  const GameTraits& traits;
  const std::vector<Phase>& phases;
  const Circuit& circuit;
  const StepLogic& logic;
  const std::vector<CarriedValue>& carried;
  const PlayoutLayout& layout;  // but for its steps
  const std::optional<RolloutPolicy>& policy;
  const PlayoutLayout* plain;  // if steered: the plain playouts', whose tables serve again
  Exclusions* exclusions;
};

struct StepCircuit {
  PlayoutLayout::Step facts;  // its random slots follow the layout's
  KernelCircuit options;      // if steered
  KernelCircuit step;
};

StepCircuit build_step_circuit(const StepSource& source, std::size_t phase, const Optimiser& optimiser);

}  // namespace ludex::circuit
