#include "interpreter/native/compiled_rules.h"

#include <fmt/format.h>

#include <bit>

#include "interpreter/cache/compile_cache.h"
#include "interpreter/circuit/constant_sum.h"

namespace ludex::native {
namespace {

circuit::RolloutPolicy rollout_policy_for(const PlayoutPlan& plan, const GameTraits& traits) {
  const PlayoutStyle& style = plan.style;
  std::uint32_t largest = 0;
  for (const auto& of_role : style.weights) {
    for (const auto& [move, weight] : of_role) largest = std::max(largest, weight);
  }
  // Rounded up, so that weights which change from call to call need few kernels.
  const Slot odds_bits = style.weights.empty() ? 0 : (std::bit_width(largest | 1U) + 3) / 4 * 4;
  const bool pauses = !style.ranking.empty() || !style.weights.empty() || !plan.forced.empty() ||
                      !plan.chance_sequence.empty() || plan.depth_limit;
  return {style.decisive, style.advice && traits.has_playout_advice, odds_bits, pauses, plan.moves_played};
}

std::vector<Slot> fluents_read_by(const PlayoutCode& code, Slot fluents) {
  std::vector<bool> read(fluents);
  for (const auto* kernels : {&code.option_circuits, &code.step_circuits}) {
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

CompiledRules::CompiledRules(RuleCode code, Compilation compilation, const GameTraits& traits,
                             const Deadline& deadline)
    : compilation_(std::move(compilation)),
      traits_(traits),
      game_(std::move(code.game)),
      state_planes_(*traits.vocabulary, game_.fluents),
      phases_(std::move(code.phases)),
      plain_playouts_(load(std::move(code.plain_playouts))),
      work_(code.work) {
  queries_.layout = std::move(code.queries.layout);
  queries_.footprint.slots = queries_.layout.slots;
  queries_.step_operations = code.queries.step_operations;
  queries_.choices = load(code.queries.choices, queries_.footprint);
  queries_.goals = load(code.queries.goals, queries_.footprint);
  queries_.percepts = load(code.queries.percepts, queries_.footprint);
  queries_.advance = load(code.queries.advance, queries_.footprint);
  if (passes().has(Pass::words)) add_words(deadline);
}

template <class Build>
auto CompiledRules::optional_part(std::string_view name, WorkMeter meter, const Build& build) const {
  using Part = std::optional<decltype(build(meter))>;
  return compilation_.cache->find_or_build(name, [&]() -> Part {
    try {
      return build(meter);
    } catch (const InputError&) {
      // Slower code serves instead, and reports a fault in the advice if play ever reaches it.
      return std::nullopt;
    }
  });
}

void CompiledRules::add_words(const Deadline& deadline) {
  // In instructions, as measured roughly.
  constexpr std::size_t around_a_pass = 1500;
  constexpr std::size_t around_a_step = 100;
  const std::size_t pass =
      queries_.step_operations + cost_of_loading_a_slot * game_.input_slots + around_a_pass;
  std::optional<circuit::GameWords> built =
      optional_part("words", {work_for_words(work_), "", deadline}, [&](WorkMeter& meter) {
        return circuit::build_game_words(game_, traits_, pass / 3, {passes(), meter, ""});
      });
  if (!built) return;
  words_.emplace(std::move(*built), compilation_.backend);
  most_single_states_ = pass / (words_->step_cost + around_a_step);
  const std::size_t random_step = plain_playouts_.layout.step_operations() / phases_.size();
  // Longer code loses to the lanes' hot kernels.
  constexpr std::size_t short_enough = 10'000;
  if (words_->step_cost > std::max(short_enough, random_step / 2)) return;
  most_single_playouts_ = (2 * random_step + 10 * around_a_step) / (words_->step_cost + around_a_step);
}

std::unique_ptr<Kernel> CompiledRules::load(const VectorProgram& program, Footprint& footprint) const {
  footprint.scratch_slots = std::max(footprint.scratch_slots, program.scratch_slots);
  footprint.words_per_vector = backend().words_per_vector;
  return backend().load(program);
}

std::unique_ptr<Kernel> CompiledRules::load(const circuit::KernelCircuit& kernel, Footprint& footprint,
                                            WorkMeter& meter) const {
  return load(compilation_.builder(traits_, meter).kernel(kernel), footprint);
}

PlayoutKernels CompiledRules::load(PlayoutCode code) const {
  PlayoutKernels kernels;
  kernels.layout = std::move(code.layout);
  kernels.footprint.slots = kernels.layout.slots;
  for (const VectorProgram& options : code.options)
    kernels.options.push_back(load(options, kernels.footprint));
  for (const VectorProgram& step : code.steps) kernels.steps.push_back(load(step, kernels.footprint));
  if (code.enter) kernels.enter = load(*code.enter, kernels.footprint);
  kernels.score = load(code.score, kernels.footprint);
  kernels.fluents_read = fluents_read_by(code, fluents());
  kernels.option_circuits = std::move(code.option_circuits);
  kernels.step_circuits = std::move(code.step_circuits);
  return kernels;
}

std::optional<PlayoutKernels> CompiledRules::build_with_policy(const circuit::RolloutPolicy& policy) const {
  const auto& [decisive, advice, odds_bits, pauses, notes_moves] = policy;
  std::optional<PlayoutCode> code =
      optional_part(fmt::format("policy {} {} {} {} {}", decisive, advice, odds_bits, pauses, notes_moves),
                    extra_work(), [&](WorkMeter& meter) {
                      return compilation_.builder(traits_, meter)
                          .policy_playouts(policy, game_, phases_, plain_playouts_.layout);
                    });
  if (!code) return std::nullopt;
  PlayoutKernels kernels = load(std::move(*code));
  kernels.policy = policy;
  return kernels;
}

std::optional<HeuristicKernel> CompiledRules::build_heuristic() const {
  std::optional<HeuristicCode> code = optional_part(
      words_ ? "heuristic with words" : "heuristic", extra_work(),
      [&](WorkMeter& meter) { return compilation_.builder(traits_, meter).heuristic(words_.has_value()); });
  if (!code) return std::nullopt;
  HeuristicKernel heuristic{code->values, code->operations, {code->slots}, nullptr, {}};
  heuristic.kernel = load(code->kernel, heuristic.footprint);
  if (code->words) heuristic.words.emplace(std::move(*code->words), backend());
  return heuristic;
}

const PlayoutKernels* CompiledRules::playouts_for(const PlayoutPlan& plan) const {
  if (plan.record || plan.style.by_heuristic > 0) return nullptr;
  if (plan.is_plain()) return &plain_playouts_;
  const circuit::RolloutPolicy policy = rollout_policy_for(plan, traits_);
  const std::scoped_lock lock(building_);
  if (!policy_playouts_.contains(policy)) policy_playouts_[policy] = build_with_policy(policy);
  const std::optional<PlayoutKernels>& kernels = policy_playouts_[policy];
  return kernels ? &*kernels : nullptr;
}

const HeuristicKernel* CompiledRules::heuristic() const {
  std::call_once(heuristic_built_, [&] { heuristic_ = build_heuristic(); });
  return heuristic_ ? &*heuristic_ : nullptr;
}

std::optional<int> CompiledRules::prove_constant_sum() const {
  return compilation_.cache->find_or_build("constant sum",
                                           [&] { return circuit::prove_constant_sum(game_, traits_); });
}

}  // namespace ludex::native
