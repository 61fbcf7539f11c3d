#include "authoring/explain/attempt.h"

#include <algorithm>

namespace ludex::explain {

Attempt attempt(const gdl::Rule& rule, const Bindings& given, GoalSolver& solver) {
  Attempt result{{}, nullptr, given};
  std::vector<const gdl::Literal*> waiting;
  for (const gdl::Literal& literal : rule.body) waiting.push_back(&literal);
  const auto is_ready = [&](const gdl::Literal* literal) {
    return std::ranges::none_of(literal->needs,
                                [&](gdl::Variable variable) { return result.bindings[variable] == no_term; });
  };
  gdl::Rule so_far = rule;
  so_far.body.clear();
  while (!waiting.empty()) {
    // The rule is safe, so some condition is always ready.
    const auto next = std::ranges::find_if(waiting, is_ready);
    so_far.body.push_back(**next);
    std::optional<Bindings> solution = solver.first_solution(so_far, given);
    if (!solution) {
      result.failed = *next;
      break;
    }
    result.bindings = std::move(*solution);
    result.met.push_back(*next);
    waiting.erase(next);
  }
  return result;
}

}  // namespace ludex::explain
