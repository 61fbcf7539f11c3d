#include "interpreter/native/step_runner.h"

#include <algorithm>
#include <limits>

namespace ludex::native {
namespace {

// Building takes about as long for a gate as running it on this many states.
constexpr std::uint64_t states_per_build = 120'000;
constexpr Seconds time_to_build_a_gate(0.35e-6);

}  // namespace

StepRunner::StepRunner(const CompiledRules& rules, const PlayoutKernels& kernels, Workspace& workspace)
    : rules_(rules), kernels_(kernels), workspace_(workspace) {
  if (kernels.step_circuits.empty()) return;
  unseen_ = kernels.fluents_read;
  fluents_read_ = unseen_.size();

  work_to_build_ = kernels.layout.step_operations() * states_per_build;
}

Lanes StepRunner::general_blocks(const Lanes& active) const {
  return cold_.empty() ? active : workspace_.blocks_with(cold_lanes_ & active) & active;
}

void StepRunner::run_options(std::size_t phase, const Lanes& active) {
  const Lanes general = general_blocks(active);
  workspace_.run(*kernels_.options[phase], general);
  if (!cold_.empty()) workspace_.run(*hot_options_[phase], active & ~general);
}

void StepRunner::run_hot_or_general(std::size_t phase, const Lanes& active) {
  // Looking through the fluents can cost as much as a step, and a few lanes show little.
  constexpr std::uint64_t states_between_looks = 4000;
  const Lanes general = general_blocks(active);
  if (general.any()) {
    workspace_.run(*kernels_.steps[phase], general);
    const std::size_t states = general.count();
    general_work_ += kernels_.layout.steps[phase].operations * states;
    states_since_look_ += states;
  }
  if (!cold_.empty()) {
    const Lanes hot = active & ~general;
    workspace_.run(*hot_steps_[phase], hot);
    const Lanes turned = workspace_.planes.get(kernels_.layout.turned_cold) & hot;
    if (turned.any()) learn(turned);
    cold_lanes_ = turned | general;
  }
  if (states_since_look_ < states_between_looks) return;
  states_since_look_ = 0;
  learn(general);
  note_new_states(general);
}

void StepRunner::learn(const Lanes& lanes) {
  constexpr std::size_t least_useful_share = 5;
  // A lane whose game has just ended may hold anything.
  const Lanes playing = lanes & workspace_.planes.get(kernels_.layout.active);
  if (!(workspace_.planes.any_of(unseen_, playing) & playing).any()) return;
  std::erase_if(unseen_, [&](Slot slot) { return (workspace_.planes.get(slot) & playing).any(); });
  if (unseen_.size() * least_useful_share >= fluents_read_) return;
  unseen_.clear();
  work_to_build_ = std::numeric_limits<std::uint64_t>::max();
}

circuit::KernelCircuit StepRunner::without_cold(const circuit::KernelCircuit& general) const {
  std::vector<bool> is_cold(kernels_.layout.slots);
  for (const Slot slot : cold_) is_cold[slot] = true;
  circuit::KernelCircuit hot;
  hot.name = "hot " + general.name;
  circuit::Circuit& gates = hot.netlist.circuit;
  const auto input = [&](Slot slot) { return is_cold[slot] ? circuit::never : gates.input(slot); };
  const circuit::Signals outputs =
      circuit::Rewriter(general.netlist.circuit, gates, input).copy(general.netlist.outputs);
  circuit::Signals turning;
  for (std::size_t index = 0; index < outputs.size(); ++index) {
    const Slot slot = general.destinations[index];
    if (is_cold[slot]) turning.push_back(outputs[index]);
    if (!is_cold[slot] || outputs[index] != circuit::never) hot.write(slot, outputs[index]);
  }
  hot.write(kernels_.layout.turned_cold, gates.any(std::move(turning)));
  return hot;
}

bool StepRunner::build(const Deadline& deadline) {
  constexpr double margin = 3;
  if (Seconds(deadline.time - Clock::now()) <
      margin * static_cast<double>(kernels_.layout.step_operations()) * time_to_build_a_gate)
    return false;
  general_work_ = 0;
  if (cold_ == unseen_) return false;
  cold_ = unseen_;
  work_to_build_ += work_to_build_ / 8;
  WorkMeter meter(std::numeric_limits<std::uint64_t>::max() / 2, "");
  Footprint footprint = kernels_.footprint;
  const auto load_all = [&](const std::vector<circuit::KernelCircuit>& circuits) {
    std::vector<std::unique_ptr<Kernel>> loaded;
    for (const circuit::KernelCircuit& general : circuits) {
      const circuit::KernelCircuit hot = without_cold(general);
      circuit::Optimiser{rules_.passes(), meter, hot.name}.report(name_of(Pass::hot), hot.netlist);
      loaded.push_back(rules_.load(hot, footprint, meter));
    }
    return loaded;
  };
  hot_options_ = load_all(kernels_.option_circuits);
  hot_steps_ = load_all(kernels_.step_circuits);
  workspace_.scratch = Planes(footprint.scratch_slots, footprint.words_per_vector);
  return true;
}

}  // namespace ludex::native
