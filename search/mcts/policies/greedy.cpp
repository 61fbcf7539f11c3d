#include "search/mcts/policies/policy.h"

namespace ludex::mcts {

PolicyKind greedy_policy() {
  return {{AgentOption::number(
              "greedy", std::nullopt, 0, 1,
              "how often a playout takes the move after which the rule file's heuristic is best; slow")},
          [](const GameTraits&, const OptionValues& options) {
            return fixed_policy(
                [share = options.number("greedy")](PlayoutPlan& plan) { plan.style.by_heuristic = share; });
          }};
}

}  // namespace ludex::mcts
