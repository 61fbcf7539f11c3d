#pragma once

#include <optional>

#include "interpreter/rule_queries.h"

namespace ludex {

// Evaluates a rule file's advice, which never changes what is legal or who wins.
class Advisor {
 public:
  explicit Advisor(std::shared_ptr<const gdl::Program> program) : queries_(std::move(program)) {}

  // How good the state looks for the role; higher is better. Empty unless the advice gives one whole number.
  std::optional<std::int64_t> heuristic(const State& state, Role role);
  // For each of the role's legal moves, its odds in a playout. They are never all zero.
  std::vector<std::uint32_t> playout_weights(const State& state, Role role, const std::vector<Move>& moves);
  // The terms that say how to draw the game.
  std::vector<Term> display();

 private:
  RuleQueries queries_;
};

}  // namespace ludex
