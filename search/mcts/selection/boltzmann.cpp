#include "search/mcts/selection/selection.h"

#include "search/odds.h"

namespace ludex::mcts {
namespace {

// In proportion to exp(Q / T).
std::size_t select_by_boltzmann(const Bandit& bandit, Random& random) {
  const float best = std::ranges::max(bandit.candidates, {}, &Candidate::value).value;
  std::vector<float> weights;
  weights.reserve(bandit.candidates.size());
  for (const Candidate& move : bandit.candidates)
    weights.push_back(rounded_exp((move.value - best) / bandit.temperature));
  return pick_by_odds(weights, random.fraction());
}

}  // namespace

SelectionRule boltzmann_rule() { return {"boltzmann", select_by_boltzmann}; }

}  // namespace ludex::mcts
