#include "search/mcts/selection.h"

#include <numeric>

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

std::size_t draw_index(std::span<const float> weights, Random& random) {
  double rest = std::accumulate(weights.begin(), weights.end(), 0.0) * random.fraction();
  std::size_t index = 0;
  for (; index + 1 < weights.size() && rest >= weights[index]; ++index) rest -= weights[index];
  return index;
}

}  // namespace ludex::mcts
