#include "search/mcts/selection/selection.h"

namespace ludex::mcts {
namespace {

// Auer, Cesa-Bianchi and Fischer, 2002: Q + c sqrt((ln N / n) min(1/4, V + sqrt(2 ln N / n))).
std::size_t select_by_ucb1_tuned(const Bandit& bandit, Random& /*random*/) {
  return highest(bandit.candidates, [&](const Candidate& move) {
    const float doubt = bandit.log_visits / move.visits;
    const float variance_bound = std::min(0.25F, move.variance + std::sqrt(2 * doubt));
    return move.value + bandit.exploration * std::sqrt(doubt * variance_bound);
  });
}

}  // namespace

SelectionRule ucb1_tuned_rule() { return {"ucb1_tuned", select_by_ucb1_tuned, 1}; }

}  // namespace ludex::mcts
