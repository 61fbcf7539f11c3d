#include "search/mcts/policies/policy.h"

namespace ludex::mcts {

PolicyKind cut_off_policy() {
  return {{AgentOption::whole("cutoff", std::nullopt, 0, limits::match_steps,
                              "stop playouts after this many steps, and ask the rule file's heuristic")},
          [](const GameTraits&, const OptionValues& options) {
            return fixed_policy(
                [steps = options.whole("cutoff")](PlayoutPlan& plan) { plan.depth_limit = steps; });
          }};
}

}  // namespace ludex::mcts
