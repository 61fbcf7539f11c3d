#pragma once

#include <memory>
#include <vector>

#include "interpreter/native/compiled_rules.h"

namespace ludex::native {

// Runs the kernels of a step, and replaces them with hot ones as it learns which fluents hold in practice.
//
// Rules allow for much that random play hardly ever does, such as a counter's higher values. A hot kernel is
// the same circuit with those cold fluents taken as false. It serves each block in which they are, so the
// games are the same whenever it is built.
class StepRunner {
 public:
  StepRunner(const CompiledRules& rules, const PlayoutKernels& kernels, Workspace& workspace);

  // Builds hot kernels if the general ones have by now cost as much, and there is time. If it says
  // that it did, all lanes' states count as new.
  bool improve(const Deadline& deadline) { return general_work_ >= work_to_build_ && build(deadline); }
  // These lanes of the workspace have been given other states.
  void note_new_states(const Lanes& lanes) {
    if (!cold_.empty())
      cold_lanes_ = (cold_lanes_ & ~lanes) | (workspace_.planes.any_of(cold_, lanes) & lanes);
  }

  void run_options(std::size_t phase, const Lanes& active);
  void run_step(std::size_t phase, const Lanes& active) {
    if (unseen_.empty() && cold_.empty()) return workspace_.run(*kernels_.steps[phase], active);
    run_hot_or_general(phase, active);
  }

 private:
  void run_hot_or_general(std::size_t phase, const Lanes& active);
  [[nodiscard]] Lanes general_blocks(const Lanes& active) const;
  void learn(const Lanes& lanes);
  bool build(const Deadline& deadline);
  [[nodiscard]] circuit::KernelCircuit without_cold(const circuit::KernelCircuit& general) const;

  const CompiledRules& rules_;
  const PlayoutKernels& kernels_;
  Workspace& workspace_;

  std::size_t fluents_read_ = 0;
  std::vector<Slot> unseen_;  // of those; empty once too few are left to matter
  std::uint64_t states_since_look_ = 0;
  std::uint64_t general_work_ = 0;
  std::uint64_t work_to_build_ = ~std::uint64_t{0};

  std::vector<Slot> cold_;  // sorted; empty until there are hot kernels
  std::vector<std::unique_ptr<Kernel>> hot_options_, hot_steps_;
  Lanes cold_lanes_;
};

}  // namespace ludex::native
