#include "search/mcts/selection/selection.h"

namespace ludex::mcts {
namespace {

// Auer, Cesa-Bianchi and Fischer, 2002: Q + c sqrt(ln N / n).
std::size_t select_by_ucb1(const Bandit& bandit, Random& /*random*/) {
  return highest(bandit.candidates, [&](const Candidate& move) {
    return move.value + bandit.exploration * std::sqrt(bandit.log_visits / move.visits);
  });
}

}  // namespace

SelectionRule ucb1_rule() { return {"ucb1", select_by_ucb1, 0.6F}; }

}  // namespace ludex::mcts
