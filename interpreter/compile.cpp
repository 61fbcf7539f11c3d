#include "interpreter/compile.h"

#include <fmt/format.h>

#include "interpreter/ground/grounder.h"
#include "interpreter/native/circuit_game.h"
#include "interpreter/relational/relational_game.h"

namespace ludex {
namespace {

std::shared_ptr<const Game> compile_circuit(const std::shared_ptr<const relational::Database>& database,
                                            const CompileOptions& options) {
  WorkMeter meter(
      options.circuit_work,
      fmt::format("building it takes more than the limit of {} units of work", options.circuit_work),
      options.deadline);
  const native::Backend& backend =
      options.backend != nullptr ? *options.backend : native::available_backends().front();
  try {
    const auto ground = [database](circuit::GroundAdvice advice, WorkMeter& work) {
      return relational::ground(*database, advice, work);
    };
    return native::make_circuit_game(ground, relational::make_relational_game(database), backend,
                                     options.passes, meter);
  } catch (const LimitError& limit) {
    throw LimitError(fmt::format("the game is too large for the circuit engine: {}", limit.what()));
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
  return {relational::make_relational_game(std::move(database)), std::move(fallback_reason)};
}

}  // namespace ludex
