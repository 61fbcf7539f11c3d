#include "search/mcts/selection/selection.h"

namespace ludex::mcts {
namespace {

// The move to the state that the heuristic likes best; among equals, the least visited.
std::size_t select_by_heuristic(const Bandit& bandit, Random& /*random*/) {
  const auto rank = [](const Candidate& move) { return std::pair(move.prior, -move.visits); };
  return static_cast<std::size_t>(std::ranges::max_element(bandit.candidates, {}, rank) -
                                  bandit.candidates.begin());
}

}  // namespace

SelectionRule heuristic_rule() { return {"heuristic", select_by_heuristic, 0, false}; }

}  // namespace ludex::mcts
