#pragma once

#include <vector>

#include "interpreter/native/step_runner.h"

namespace ludex::native {

// Playouts that never leave the lanes.
//
// Each start has its own range of lanes. All lanes are in the same phase, so a lane joins when the cycle
// comes round to the phase of its start. A lane whose game ends is scored and starts again,
// until the start has had its playouts. Under a LanePolicy, each playout has a lane to itself.
class LanePlayouts {
 public:
  LanePlayouts(const LanePlayouts&) = delete;
  LanePlayouts& operator=(const LanePlayouts&) = delete;
  // The machine values the states at which playouts are cut off.
  LanePlayouts(const CompiledRules& rules, const PlayoutKernels& kernels, StateMachine& machine);

  PlayoutResults play(States starts, const PlayoutPlan& plan, Random& random, const Deadline& deadline);

 private:
  class Batch;

  const CompiledRules& rules_;
  const PlayoutKernels& kernels_;
  StateMachine& machine_;
  Workspace workspace_;
  Workspace starts_;
  StepRunner runner_;
  // For each phase, the fluents that tell it from the others: those that must hold, and those that must not.
  std::vector<std::vector<Slot>> present_, absent_;
};

}  // namespace ludex::native
