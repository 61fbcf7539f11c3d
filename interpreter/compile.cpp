#include "interpreter/compile.h"

#include <fmt/format.h>

#include "interpreter/cache/compile_cache.h"
#include "interpreter/faults.h"
#include "interpreter/ground/grounder.h"
#include "interpreter/native/circuit_game.h"
#include "interpreter/random_moves.h"
#include "interpreter/relational/relational_game.h"

namespace ludex {
namespace {

// Asking for the portable backend, which is the last, rules out all machine code.
std::shared_ptr<const Game> compile_relational(std::shared_ptr<const relational::Database> database,
                                               const CompileOptions& options) {
  const bool portable = options.backend != nullptr && options.backend == &native::available_backends().back();
  return relational::make_relational_game(
      std::move(database), portable ? relational::HotJoins::interpreted : relational::HotJoins::assembled);
}

// The relational engine's work for a step, over the start of a few random games. It stops counting at
// `enough`.
std::optional<std::uint64_t> work_of_a_step(const Game& game, std::uint64_t enough,
                                            const Deadline& deadline) try {
  constexpr std::uint64_t steps = 200;
  const std::unique_ptr<StateMachine> machine = game.make_machine();
  machine->set_deadline(deadline);
  Random random(1);
  State state = game.initial_state();
  for (std::uint64_t step = 0; step < steps && relational::work_done_by(*machine) < enough * steps; ++step) {
    const StateInfo position = machine->inspect(state);
    state = position.terminal ? game.initial_state()
                              : machine->advance(state, draw_joint_move(position.choices, random)).state;
  }
  return relational::work_done_by(*machine) / steps;
} catch (const InputError&) {
  return std::nullopt;
}

// A step pays for every gate, such as those of each value of a wide var, but only for the facts that hold.
bool is_outpaced(const Game& circuit, const Game& twin, const Deadline& deadline) {
  constexpr std::size_t fewest_gates = 50'000;
  constexpr std::uint64_t gates_for_a_unit_of_work = 1000;
  const std::size_t gates = circuit.get_ready_for({}).value_or(0);
  if (gates < fewest_gates || !twin.traits().setup_facts.empty()) return false;
  const std::optional<std::uint64_t> work =
      work_of_a_step(twin, gates / gates_for_a_unit_of_work + 1, deadline);
  return work && gates > *work * gates_for_a_unit_of_work;
}

std::shared_ptr<const Game> compile_circuit(const std::shared_ptr<const relational::Database>& database,
                                            const CompileOptions& options) {
  const std::string excess =
      fmt::format("building it takes more than the limit of {} units of work", options.circuit_work);
  WorkMeter meter(options.circuit_work, excess, options.deadline);
  const native::Backend& backend =
      options.backend != nullptr ? *options.backend : native::available_backends().front();
  const gdl::Source& source = *database->program().source;
  const auto cache = std::make_shared<const CompileCache>(database->program(), options, backend.target);
  const bool may_choose = options.engine == Engine::automatic;
  std::optional<relational::CircuitRefusal> known = cache->find<relational::CircuitRefusal>("refusal");
  if (!known && may_choose) known = cache->find<relational::CircuitRefusal>("outpaced");
  if (known) throw relational::TooLargeForCircuit(*known, source);
  const Clock::time_point began = Clock::now();
  const auto costs = std::make_shared<relational::RuleCosts>(database->program());
  const std::shared_ptr<const Game> twin = compile_relational(database, options);
  std::shared_ptr<const Game> game;
  try {
    // It is called again in play, perhaps by several threads, and then notes no costs.
    const auto ground = [database, noted = std::weak_ptr(costs)](circuit::GroundAdvice advice,
                                                                 WorkMeter& work) {
      return relational::ground(*database, advice, work, noted.lock().get());
    };
    game = native::make_circuit_game({ground, backend, options.passes, cache}, twin, meter);
  } catch (const LimitError& limit) {
    // The rule at which the work happened to run out may be a cheap one.
    const bool out_of_work = faults::place_of(limit).cause == excess;
    // Any other limit that is met early is the fault of its own line, as when a number may overflow.
    const bool is_large = out_of_work || meter.spent() > options.circuit_work / 20;
    const relational::CircuitRefusal refusal{
        fmt::format("the game is too large for the circuit engine: {}", out_of_work ? excess : limit.what()),
        is_large ? costs->by_work() : std::vector<relational::CostlySentence>{}};
    if (is_large) cache->keep("refusal", refusal, began);
    throw relational::TooLargeForCircuit(refusal, source);
  }
  if (!may_choose || !is_outpaced(*game, *twin, options.deadline)) return game;
  // A circuit from the cache has noted no costs.
  if (meter.spent() == 0) relational::ground(*database, circuit::GroundAdvice::none, meter, costs.get());
  const relational::CircuitRefusal refusal{"the game's circuit is so large that it would be the slower",
                                           costs->by_work()};
  cache->keep("outpaced", refusal, began);
  throw relational::TooLargeForCircuit(refusal, source);
}

}  // namespace

Compiled compile(std::shared_ptr<const gdl::Program> program, const CompileOptions& options) {
  auto database = std::make_shared<const relational::Database>(std::move(program), options.deadline);
  std::string fallback_reason;
  if (options.engine != Engine::relational) {
    try {
      return {compile_circuit(database, options), {}};
    } catch (const LimitError& limit) {
      if (options.engine == Engine::circuit) throw;
      fallback_reason = limit.what();
    }
  }
  return {compile_relational(std::move(database), options), std::move(fallback_reason)};
}

}  // namespace ludex
