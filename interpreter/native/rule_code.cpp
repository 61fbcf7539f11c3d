#include "interpreter/native/rule_code.h"

#include "interpreter/circuit/passes/preconditions.h"

namespace ludex::native {
namespace {

// As WordProgram::cost counts them.
std::size_t operations_run(const circuit::KernelCircuit& kernel) {
  const circuit::Cone cone(kernel.netlist.circuit, kernel.netlist.outputs);
  std::size_t in_loops = 0;
  for (const std::vector<circuit::Node>& loop : cone.loops) {
    for (const circuit::Node node : loop) in_loops += kernel.netlist.circuit.fanins(node).size() - 1;
  }
  return cone.operations + (circuit::rounds_of_a_loop - 1) * in_loops + kernel.destinations.size();
}

// Building them must be brief, since it happens in play and cannot be cancelled.
bool suits_hot_kernels(const circuit::PlayoutLayout& layout) {
  constexpr std::size_t most_gates = 400'000;
  return layout.step_operations() <= most_gates;
}

}  // namespace

std::uint64_t work_for_words(std::uint64_t work_for_the_lanes) {
  constexpr std::uint64_t least = 200'000;
  return std::min(least + 2 * work_for_the_lanes, limits::extra_circuit_work);
}

VectorProgram CodeBuilder::kernel(const circuit::KernelCircuit& gates) const {
  // Charged by the circuit and not the code, so that every instruction set accepts the same games.
  meter.spend(gates.netlist.circuit.wires() + gates.destinations.size());
  VectorProgram program = generate_code(gates, backend.target, passes);
  if (passes.watcher) {
    const circuit::Optimiser optimiser{passes, meter, gates.name};
    optimiser.report(Pass::order, program.instructions.size(), "instructions",
                     [&] { return listing_of(program); });
    optimiser.report(Pass::addressing, backend.load(program)->bytes(), "bytes",
                     [&] { return backend.listing(program); });
  }
  return program;
}

QueryPrograms CodeBuilder::queries(const circuit::GroundGame& game) const {
  circuit::QueryCircuits circuits = circuit::build_query_circuits(game, {passes, meter, "game"});
  return {std::move(circuits.layout), kernel(circuits.choices),
          kernel(circuits.goals),     kernel(circuits.percepts),
          kernel(circuits.advance),   operations_run(circuits.choices) + operations_run(circuits.advance)};
}

PlayoutCode CodeBuilder::playouts(circuit::PlayoutCircuits circuits) const {
  PlayoutCode code;
  code.layout = std::move(circuits.layout);
  for (const circuit::KernelCircuit& options : circuits.options) code.options.push_back(kernel(options));
  for (const circuit::KernelCircuit& step : circuits.steps) code.steps.push_back(kernel(step));
  if (code.layout.carried.count > 0) code.enter = kernel(circuits.enter);
  code.score = kernel(circuits.score);
  if (passes.has(Pass::hot) && suits_hot_kernels(code.layout)) {
    code.option_circuits = std::move(circuits.options);
    code.step_circuits = std::move(circuits.steps);
  }
  return code;
}

RuleCode CodeBuilder::rules() const {
  const circuit::Optimiser optimiser{passes, meter, "game"};
  RuleCode code;
  code.game = ground(circuit::GroundAdvice::none, meter);
  code.queries = queries(code.game);
  if (passes.has(Pass::simplify)) circuit::drop_tested_preconditions(code.game, meter);
  const circuit::Netlist step = circuit::logic_of_a_step(code.game, optimiser);
  code.phases = circuit::find_phases(code.game, step, traits, optimiser);
  code.plain_playouts =
      playouts(circuit::build_plain_playouts(code.game, traits, code.phases, step, optimiser));
  code.work = meter.spent();
  return code;
}

PlayoutCode CodeBuilder::policy_playouts(const circuit::RolloutPolicy& policy,
                                         const circuit::GroundGame& game,
                                         const std::vector<circuit::Phase>& phases,
                                         const circuit::PlayoutLayout& plain) const {
  std::optional<circuit::GroundGame> advised;
  if (policy.advice) advised = ground(circuit::GroundAdvice::playouts, meter);
  if (advised && passes.has(Pass::simplify)) circuit::drop_tested_preconditions(*advised, meter);
  return playouts(circuit::build_policy_playouts(advised ? *advised : game, traits, phases, policy, plain,
                                                 {passes, meter, "policy"}));
}

HeuristicCode CodeBuilder::heuristic(bool with_words) const {
  const circuit::GroundGame game = ground(circuit::GroundAdvice::heuristic, meter);
  const circuit::HeuristicCircuit built = circuit::build_heuristic_circuit(game, {passes, meter, ""});
  HeuristicCode code{built.values, built.kernel.operations(), built.slots, kernel(built.kernel), {}};
  if (!with_words) return code;
  WorkMeter for_words(work_for_words(meter.spent()), "");
  try {
    code.words = circuit::build_heuristic_words(game, traits, {passes, for_words, ""});
  } catch (const LimitError&) {
    code.words.reset();
  }
  return code;
}

}  // namespace ludex::native
