#include "search/mcts/selection/selection.h"

namespace ludex::mcts {

const std::vector<SelectionRule>& selection_rules() {
  static const std::vector<SelectionRule> rules = {ucb1_rule(),      ucb1_tuned_rule(),
                                                   ucb_v_rule(),     epsilon_greedy_rule(),
                                                   boltzmann_rule(), heuristic_rule()};
  return rules;
}

const std::vector<MixingRule>& mixing_rules() {
  static const std::vector<MixingRule> rules = {exp3_rule(), regret_matching_rule()};
  return rules;
}

}  // namespace ludex::mcts
