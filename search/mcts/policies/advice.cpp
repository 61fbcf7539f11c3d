#include "search/mcts/policies/policy.h"

namespace ludex::mcts {

PolicyKind advice_policy() {
  return {{AgentOption::flag("advice", false,
                             "playouts follow the rule file's replies and preferences, if it has any")},
          [](const GameTraits& game, const OptionValues&) {
            return fixed_policy(
                [given = game.has_playout_advice](PlayoutPlan& plan) { plan.style.advice = given; });
          }};
}

}  // namespace ludex::mcts
