#include "search/mcts/policies/policy.h"

namespace ludex::mcts {

// Teytaud and Teytaud, 2010.
PolicyKind decisive_policy() {
  return {{AgentOption::flag("decisive", false, "playouts take a move that wins at once")},
          [](const GameTraits&, const OptionValues&) {
            return fixed_policy([](PlayoutPlan& plan) { plan.style.decisive = true; });
          }};
}

}  // namespace ludex::mcts
