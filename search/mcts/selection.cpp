#include "search/mcts/selection.h"

#include "search/odds.h"

namespace ludex::mcts {
namespace {

// Auer, Cesa-Bianchi and Fischer, 2002: Q + c sqrt(ln N / n).
std::size_t select_by_ucb1(const Bandit& bandit, Random& /*random*/) {
  return highest(bandit.candidates, [&](const Candidate& move) {
    return move.value + bandit.exploration * std::sqrt(bandit.log_visits / move.visits);
  });
}

// Auer, Cesa-Bianchi and Fischer, 2002: Q + c sqrt((ln N / n) min(1/4, V + sqrt(2 ln N / n))).
std::size_t select_by_ucb1_tuned(const Bandit& bandit, Random& /*random*/) {
  return highest(bandit.candidates, [&](const Candidate& move) {
    const float doubt = bandit.log_visits / move.visits;
    const float variance_bound = std::min(0.25F, move.variance + std::sqrt(2 * doubt));
    return move.value + bandit.exploration * std::sqrt(doubt * variance_bound);
  });
}

// Audibert, Munos and Szepesvari, 2009: Q + sqrt(2 V E / n) + 3 E / n, where E = c ln N.
std::size_t select_by_ucb_v(const Bandit& bandit, Random& /*random*/) {
  return highest(bandit.candidates, [&](const Candidate& move) {
    const float doubt = bandit.exploration * bandit.log_visits / move.visits;
    return move.value + std::sqrt(2 * move.variance * doubt) + 3 * doubt;
  });
}

// Any move with probability epsilon, and otherwise the best.
std::size_t select_by_epsilon_greedy(const Bandit& bandit, Random& random) {
  if (random.fraction() < bandit.epsilon) return random.below(bandit.candidates.size());
  return highest(bandit.candidates, [](const Candidate& move) { return move.value; });
}

// In proportion to exp(Q / T).
std::size_t select_by_boltzmann(const Bandit& bandit, Random& random) {
  const float best = std::ranges::max(bandit.candidates, {}, &Candidate::value).value;
  std::vector<float> weights;
  weights.reserve(bandit.candidates.size());
  for (const Candidate& move : bandit.candidates)
    weights.push_back(rounded_exp((move.value - best) / bandit.temperature));
  return pick_by_odds(weights, random.fraction());
}

// Silver and others, 2017: Q + c P sqrt(N) / (1 + n), where the priors P add up to 1. As in Leela Zero, an
// untried move has the node's mean, less a share that grows with the priors of those that were tried.
std::size_t select_by_puct(const Bandit& bandit, Random& /*random*/) {
  constexpr float first_play_reduction = 0.15F;
  constexpr float least_prior = 1e-3F;
  float visits = 0;
  float reward_sum = 0;
  float priors = 0;
  float priors_tried = 0;
  for (const Candidate& move : bandit.candidates) {
    visits += move.visits;
    reward_sum += move.visits * move.value;
    priors += move.prior + least_prior;
    priors_tried += move.visits > 0 ? move.prior : 0;
  }
  const float untried =
      reward_sum / std::max(visits, 1.0F) - first_play_reduction * std::sqrt(priors_tried / priors);
  const float weight = bandit.exploration * std::sqrt(visits + 1) / priors;
  return highest(bandit.candidates, [&](const Candidate& move) {
    return (move.visits > 0 ? move.value : untried) + weight * (move.prior + least_prior) / (1 + move.visits);
  });
}

// The move to the state that the heuristic likes best; among equals, the least visited.
std::size_t select_by_heuristic(const Bandit& bandit, Random& /*random*/) {
  const auto rank = [](const Candidate& move) { return std::pair(move.prior, -move.visits); };
  return static_cast<std::size_t>(std::ranges::max_element(bandit.candidates, {}, rank) -
                                  bandit.candidates.begin());
}

}  // namespace

const std::vector<SelectionRule>& selection_rules() {
  static const std::vector<SelectionRule> rules = {
      {"ucb1", select_by_ucb1, 0.6F},     {"ucb1_tuned", select_by_ucb1_tuned, 1},
      {"ucb_v", select_by_ucb_v, 0.3F},   {"epsilon_greedy", select_by_epsilon_greedy},
      {"boltzmann", select_by_boltzmann}, {"heuristic", select_by_heuristic, 0, false},
      {"puct", select_by_puct, 1, false},
  };
  return rules;
}

}  // namespace ludex::mcts
