#include "interpreter/native/compiled_rules.h"

#include <bit>

#include "interpreter/circuit/passes/preconditions.h"

namespace ludex::native {
namespace {

circuit::RolloutPolicy rollout_policy_for(const PlayoutStyle& style, const GameTraits& traits) {
  std::uint32_t largest = 0;
  for (const auto& of_role : style.weights) {
    for (const auto& [move, weight] : of_role) largest = std::max(largest, weight);
  }
  // Rounded up, so that weights which change from call to call need few kernels.
  const Slot odds_bits = style.weights.empty() ? 0 : (std::bit_width(largest | 1U) + 3) / 4 * 4;
  return {style.decisive, style.advice && traits.has_playout_advice, odds_bits};
}

// As WordProgram::cost counts them.
std::size_t operations_run(const circuit::KernelCircuit& kernel) {
  const circuit::Cone cone(kernel.netlist.circuit, kernel.netlist.outputs);
  std::size_t in_loops = 0;
  for (const std::vector<circuit::Node>& loop : cone.loops) {
    for (const circuit::Node node : loop) in_loops += kernel.netlist.circuit.fanins(node).size() - 1;
  }
  return cone.operations + (circuit::rounds_of_a_loop - 1) * in_loops + kernel.destinations.size();
}

std::uint64_t word_work(std::uint64_t work_for_the_lanes) {
  constexpr std::uint64_t least = 200'000;
  return std::min(least + 2 * work_for_the_lanes, limits::extra_circuit_work);
}

// Building them must be brief, since it happens in play and cannot be cancelled.
bool suits_hot_kernels(const circuit::PlayoutLayout& layout) {
  constexpr std::size_t most_gates = 400'000;
  return layout.step_operations() <= most_gates;
}

std::vector<Slot> fluents_read_by(const circuit::PlayoutCircuits& circuits, Slot fluents) {
  std::vector<bool> read(fluents);
  for (const auto* kernels : {&circuits.options, &circuits.steps}) {
    for (const circuit::KernelCircuit& kernel : *kernels) {
      const circuit::Circuit& gates = kernel.netlist.circuit;
      for (circuit::Node node = 0; node < gates.size(); ++node) {
        if (gates.gate(node) == circuit::Gate::input && gates.slot(node) < fluents)
          read[gates.slot(node)] = true;
      }
    }
  }
  std::vector<Slot> slots;
  for (Slot slot = 0; slot < fluents; ++slot) {
    if (read[slot]) slots.push_back(slot);
  }
  return slots;
}

}  // namespace

CompiledRules::CompiledRules(circuit::GroundGame game, Grounding ground, const GameTraits& traits,
                             const Backend& backend, Passes passes, WorkMeter& meter)
    : ground_(std::move(ground)),
      traits_(traits),
      backend_(backend),
      passes_(std::move(passes)),
      game_(std::move(game)),
      state_planes_(*traits.vocabulary, game_.fluents) {
  const circuit::Optimiser optimiser{passes_, meter, "game"};
  circuit::QueryCircuits circuits = circuit::build_query_circuits(game_, optimiser);
  queries_.layout = std::move(circuits.layout);
  queries_.footprint.slots = queries_.layout.slots;
  queries_.step_operations = operations_run(circuits.choices) + operations_run(circuits.advance);
  queries_.choices = load(circuits.choices, queries_.footprint, meter);
  queries_.goals = load(circuits.goals, queries_.footprint, meter);
  queries_.percepts = load(circuits.percepts, queries_.footprint, meter);
  queries_.advance = load(circuits.advance, queries_.footprint, meter);

  if (passes_.has(Pass::simplify)) circuit::drop_tested_preconditions(game_, meter);
  const circuit::Netlist step = circuit::logic_of_a_step(game_, optimiser);
  phases_ = circuit::find_phases(game_, step, traits, optimiser);
  plain_playouts_ = load(circuit::build_plain_playouts(game_, traits, phases_, step, optimiser), meter);
  work_ = meter.spent();
  if (passes_.has(Pass::words)) build_words(meter);
}

// The game plays without them, so they have an allowance of their own.
void CompiledRules::build_words(const WorkMeter& earlier) {
  // In instructions, as measured roughly.
  constexpr std::size_t per_slot = 12;
  constexpr std::size_t around_a_pass = 1500;
  constexpr std::size_t around_a_step = 100;
  const std::size_t pass = queries_.step_operations + per_slot * game_.input_slots + around_a_pass;
  WorkMeter meter(word_work(work_), "", earlier.deadline());
  try {
    words_.emplace(circuit::build_game_words(game_, traits_, pass / 3, {passes_, meter, ""}), backend_);
  } catch (const LimitError&) {
    return;
  }
  most_single_states_ = pass / (words_->step_cost + around_a_step);
  // Longer code loses to the lanes' hot kernels.
  constexpr std::size_t longest_for_playouts = 10'000;
  if (words_->step_cost > longest_for_playouts) return;
  const std::size_t random_step = plain_playouts_.layout.step_operations() / phases_.size();
  most_single_playouts_ = (2 * random_step + 10 * around_a_step) / (words_->step_cost + around_a_step);
}

std::unique_ptr<Kernel> CompiledRules::load(const circuit::KernelCircuit& kernel, Footprint& footprint,
                                            WorkMeter& meter) const {
  // Charged by the circuit and not the code, so that every instruction set accepts the same games.
  meter.spend(kernel.netlist.circuit.wires() + kernel.destinations.size());
  const VectorProgram program = generate_code(kernel, backend_.target, passes_);
  footprint.scratch_slots = std::max(footprint.scratch_slots, program.scratch_slots);
  footprint.words_per_vector = backend_.words_per_vector;
  std::unique_ptr<Kernel> loaded = backend_.load(program);
  const circuit::Optimiser optimiser{passes_, meter, kernel.name};
  optimiser.report(Pass::order, program.instructions.size(), "instructions",
                   [&] { return listing_of(program); });
  optimiser.report(Pass::addressing, loaded->bytes(), "bytes", [&] { return backend_.listing(program); });
  return loaded;
}

PlayoutKernels CompiledRules::load(circuit::PlayoutCircuits circuits, WorkMeter& meter) const {
  PlayoutKernels kernels;
  kernels.layout = std::move(circuits.layout);
  kernels.footprint.slots = kernels.layout.slots;
  for (const circuit::KernelCircuit& options : circuits.options)
    kernels.options.push_back(load(options, kernels.footprint, meter));
  for (const circuit::KernelCircuit& step : circuits.steps)
    kernels.steps.push_back(load(step, kernels.footprint, meter));
  if (kernels.layout.carried.count > 0) kernels.enter = load(circuits.enter, kernels.footprint, meter);
  kernels.score = load(circuits.score, kernels.footprint, meter);

  if (passes_.has(Pass::hot) && suits_hot_kernels(kernels.layout)) {
    kernels.fluents_read = fluents_read_by(circuits, fluents());
    kernels.option_circuits = std::move(circuits.options);
    kernels.step_circuits = std::move(circuits.steps);
  }
  return kernels;
}

PlayoutKernels CompiledRules::build_with_policy(const circuit::RolloutPolicy& policy,
                                                WorkMeter& meter) const {
  std::optional<circuit::GroundGame> advised;
  if (policy.advice) advised = ground_(circuit::GroundAdvice::playouts, meter);
  if (advised && passes_.has(Pass::simplify)) circuit::drop_tested_preconditions(*advised, meter);
  PlayoutKernels kernels =
      load(circuit::build_policy_playouts(advised ? *advised : game_, traits_, phases_, policy,
                                          plain_playouts_.layout, {passes_, meter, "policy"}),
           meter);
  kernels.policy = policy;
  return kernels;
}

HeuristicKernel CompiledRules::build_heuristic(WorkMeter& meter) const {
  const circuit::GroundGame game = ground_(circuit::GroundAdvice::heuristic, meter);
  const circuit::HeuristicCircuit built = circuit::build_heuristic_circuit(game, {passes_, meter, ""});
  HeuristicKernel heuristic{built.values, built.kernel.operations(), {built.slots}, nullptr, {}};
  heuristic.kernel = load(built.kernel, heuristic.footprint, meter);
  if (!words_) return heuristic;
  WorkMeter for_words(word_work(meter.spent()), "");
  try {
    heuristic.words.emplace(circuit::build_heuristic_words(game, traits_, {passes_, for_words, ""}),
                            backend_);
  } catch (const LimitError&) {
    heuristic.words.reset();
  }
  return heuristic;
}

template <class Build>
auto CompiledRules::if_small_enough(const Build& build) const {
  WorkMeter meter(work_ + limits::extra_circuit_work, "");
  try {
    return std::optional(build(meter));
  } catch (const InputError&) {
    // The relational engine serves instead, and reports a fault in the advice if play ever reaches it.
    return std::optional<decltype(build(meter))>();
  }
}

const PlayoutKernels* CompiledRules::playouts_for(const PlayoutPlan& plan) const {
  if (plan.record || plan.style.by_heuristic > 0) return nullptr;
  if (plan.is_plain()) return &plain_playouts_;
  const circuit::RolloutPolicy policy = rollout_policy_for(plan.style, traits_);
  const std::scoped_lock lock(building_);
  if (!policy_playouts_.contains(policy)) {
    policy_playouts_[policy] =
        if_small_enough([&](WorkMeter& meter) { return build_with_policy(policy, meter); });
  }
  const std::optional<PlayoutKernels>& kernels = policy_playouts_[policy];
  return kernels ? &*kernels : nullptr;
}

const HeuristicKernel* CompiledRules::heuristic() const {
  std::call_once(heuristic_built_, [&] {
    heuristic_ = if_small_enough([&](WorkMeter& meter) { return build_heuristic(meter); });
  });
  return heuristic_ ? &*heuristic_ : nullptr;
}

}  // namespace ludex::native
