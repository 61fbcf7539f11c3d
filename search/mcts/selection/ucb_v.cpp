#include "search/mcts/selection/selection.h"

namespace ludex::mcts {
namespace {

// Audibert, Munos and Szepesvari, 2009: Q + sqrt(2 V E / n) + 3 E / n, where E = c ln N.
std::size_t select_by_ucb_v(const Bandit& bandit, Random& /*random*/) {
  return highest(bandit.candidates, [&](const Candidate& move) {
    const float doubt = bandit.exploration * bandit.log_visits / move.visits;
    return move.value + std::sqrt(2 * move.variance * doubt) + 3 * doubt;
  });
}

}  // namespace

SelectionRule ucb_v_rule() { return {"ucb_v", select_by_ucb_v, 0.3F}; }

}  // namespace ludex::mcts
