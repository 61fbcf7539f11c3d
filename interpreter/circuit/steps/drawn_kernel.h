#pragma once

#include <vector>

#include "interpreter/circuit/steps/move_sums.h"
#include "interpreter/circuit/steps/playout_layout.h"
#include "interpreter/circuit/steps/rollout_policy.h"

namespace ludex::circuit {

// Turns logic that takes the moves as inputs into a kernel that draws them. Until the selectors are put in,
// which is last, inputs from `first_free` on stand for their answers.
class DrawnKernel {
 public:
  DrawnKernel(Circuit& circuit, const GroundGame& game, const std::vector<Options>& roles,
              const PlayoutLayout::Step& step, Slot first_free);

  // For each role, whether it has no move.
  [[nodiscard]] const Signals& stuck() const { return stuck_; }

  // The outputs of `writes` are in the circuit. The kernel's random slots start at `first_free`.
  KernelCircuit finish(KernelCircuit writes, SlotRange& random, const Optimiser& optimiser) &&;

 private:
  struct Draw {
    const MoveTable* table = nullptr;
    WeightTable weights;
    Signals shared_rows;
    MoveSums::Lines lines;
    Signal empty;
  };

  Signal answer() { return circuit_.input(first_free_ + answers_++); }
  Draw set_up(const MoveTable& table);
  [[nodiscard]] Signal candidate(const MoveTable& table, std::size_t drawer, Slot move) const;
  void ask_the_total(const Draw& draw, const Cone& cone, const Cone& before_the_draw, Edits& edits) const;
  Netlist without_moves(const Signals& outputs, const Signals& weights, const Optimiser& optimiser);

  Circuit& circuit_;
  const GroundGame& game_;
  const std::vector<Options>& roles_;
  Slot fluents_;
  Slot first_free_;
  Slot answers_ = 0;
  std::vector<Draw> draws_;
  Signals moves_;  // for each input slot from the fluents on
  Signals stuck_;
};

}  // namespace ludex::circuit
