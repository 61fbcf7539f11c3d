#include "interpreter/compile.h"

#include <fmt/format.h>

#include "interpreter/cache/compile_cache.h"
#include "interpreter/faults.h"
#include "interpreter/ground/grounder.h"
#include "interpreter/native/circuit_game.h"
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

std::shared_ptr<const Game> compile_circuit(const std::shared_ptr<const relational::Database>& database,
                                            const CompileOptions& options) {
  const std::string excess =
      fmt::format("building it takes more than the limit of {} units of work", options.circuit_work);
  WorkMeter meter(options.circuit_work, excess, options.deadline);
  const native::Backend& backend =
      options.backend != nullptr ? *options.backend : native::available_backends().front();
  const gdl::Source& source = *database->program().source;
  const auto cache = std::make_shared<const CompileCache>(database->program(), options, backend.target);
  if (const auto known = cache->find<relational::CircuitRefusal>("refusal"))
    throw relational::TooLargeForCircuit(*known, source);
  const Clock::time_point began = Clock::now();
  const auto costs = std::make_shared<relational::RuleCosts>(database->program());
  try {
    // It is called again in play, perhaps by several threads, and then notes no costs.
    const auto ground = [database, noted = std::weak_ptr(costs)](circuit::GroundAdvice advice,
                                                                 WorkMeter& work) {
      return relational::ground(*database, advice, work, noted.lock().get());
    };
    return native::make_circuit_game({ground, backend, options.passes, cache},
                                     compile_relational(database, options), meter);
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
