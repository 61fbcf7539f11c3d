#include "authoring/check/costs.h"

#include <fmt/format.h>

#include "interpreter/compile.h"
#include "interpreter/ground/grounder.h"

namespace ludex::check {
namespace {

// Several times those of the classic board games.
constexpr std::size_t gates_of_a_slow_game = 200'000;

std::vector<Finding> cost_findings(std::string_view kind, gdl::Severity severity, const std::string& summary,
                                   const std::vector<relational::CostlySentence>& sentences,
                                   std::string_view of_what) {
  std::vector<Finding> findings = {{kind, {{}, severity, summary}, std::nullopt, {}}};
  for (const auto& [span, percent] : sentences) {
    const std::string message = fmt::format("this takes {}% of {}", percent, of_what);
    findings.push_back({"costly", {span, gdl::Severity::note, message}, std::nullopt, {}, percent});
  }
  return findings;
}

circuit::Signals outputs_of(const circuit::GroundGame& game) {
  circuit::Signals outputs = {game.terminal};
  const auto add = [&](const circuit::Signals& more) {
    outputs.insert(outputs.end(), more.begin(), more.end());
  };
  add(game.next);
  add(game.faults.signals);
  for (const circuit::GroundRole& role : game.roles) {
    for (const circuit::Outcomes* outcomes : {&role.legal, &role.goals, &role.percepts})
      add(outcomes->signals);
    add(role.scores.bits);
    for (const circuit::Number& weight : role.weights) add(weight.bits);
  }
  return outputs;
}

std::vector<Finding> weigh_gates(const relational::Database& database, bool always) {
  relational::RuleCosts costs(database.program());
  WorkMeter meter(limits::circuit_work, "");
  const circuit::GroundGame game = relational::ground(database, circuit::GroundAdvice::none, meter, &costs);
  const circuit::Cone cone(game.circuit, outputs_of(game));
  const bool slow = cone.operations > gates_of_a_slow_game;
  if (!slow && !always) return {};
  const std::string summary =
      fmt::format("the rules come to {} gates{}", cone.operations, slow ? ", which makes play slow" : "");
  return cost_findings("circuit_size", gdl::Severity::note, summary, costs.by_gates(game.circuit, cone),
                       "the circuit's gates");
}

}  // namespace

CircuitCosts weigh_circuit(const relational::Database& database, bool always) {
  try {
    CompileOptions options;
    options.engine = Engine::circuit;
    // Trial play is in batches.
    options.passes.switch_off(Pass::words);
    return {compile(database.traits().program, options).game, weigh_gates(database, always)};
  } catch (const relational::TooLargeForCircuit& large) {
    return {nullptr, cost_findings("too_large", gdl::Severity::note,
                                   "play will use the slower relational engine, since " + large.cause,
                                   large.costliest, "the work of building the circuit")};
  }
}

}  // namespace ludex::check
