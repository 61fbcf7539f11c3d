#pragma once

#include <optional>

#include "interpreter/queries/rule_queries.h"

namespace ludex {

// Evaluates a rule file's advice, which never changes what is legal or who wins.
class Advisor {
 public:
  explicit Advisor(std::shared_ptr<const gdl::Program> program) : queries_(std::move(program)) {}

  // How good the state looks for the role; higher is better. Empty unless the advice gives one whole number.
  std::optional<std::int64_t> heuristic(const State& state, Role role);
  // The terms that say how to draw the game.
  std::vector<Term> display();

 private:
  RuleQueries queries_;
};

}  // namespace ludex
