#include "search/mcts/selection/selection.h"

namespace ludex::mcts {
namespace {

// Any move with probability epsilon, and otherwise the best.
std::size_t select_by_epsilon_greedy(const Bandit& bandit, Random& random) {
  if (random.fraction() < bandit.epsilon) return random.below(bandit.candidates.size());
  return highest(bandit.candidates, [](const Candidate& move) { return move.value; });
}

}  // namespace

SelectionRule epsilon_greedy_rule() { return {"epsilon_greedy", select_by_epsilon_greedy}; }

}  // namespace ludex::mcts
