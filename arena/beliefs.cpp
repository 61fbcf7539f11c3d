#include "arena/beliefs.h"

#include <map>

#include "arena/seats.h"
#include "search/belief/belief.h"

namespace ludex {
namespace {

belief::BeliefSize size_for(const MatchHistory& history, const BeliefPlan& plan) {
  // Mixing after each step replays the history, so the work grows with the square of its length.
  constexpr std::size_t work = 600'000'000;
  constexpr std::size_t work_per_state = 50;
  const std::size_t steps = history.moves.size() + 1;
  const std::size_t affordable =
      work / (steps * std::min<std::size_t>(steps, 100) * (history.last().facts().size() + work_per_state));
  const std::size_t most = history.setup.empty() ? 20'000 : 4'000;
  const std::size_t worlds = plan.worlds.value_or(std::clamp<std::size_t>(affordable, 128, most));
  return {worlds, plan.exact, 1};
}

}  // namespace

Beliefs find_beliefs(const MatchHistory& history, const BeliefPlan& plan) {
  constexpr std::uint64_t most_repairs = 2000;
  constexpr std::uint64_t last_mixings = 16;
  const Game& game = history.game;
  Beliefs beliefs;
  std::map<Term, double> probabilities;
  if (game.traits().hidden_information) {
    belief::Belief belief({game, plan.role, plan.seed, 1, own_part(history.setup, game, plan.role)},
                          size_for(history, plan));
    for (std::size_t step = 0; step < history.moves.size(); ++step) {
      const bool ended = history.position().terminal && step + 1 == history.moves.size();
      belief.observe({history.moves[step][plan.role], history.percepts[step][plan.role], ended});
    }
    if (belief.catch_up({{}, most_repairs})) belief.mix({{}, last_mixings});
    for (const belief::World& world : belief.worlds()) {
      for (const Term fact : world.now->state.facts()) probabilities[fact] += world.weight;
    }
    beliefs = {{}, count_states(belief.worlds()), belief.is_exact(), belief.repairs(), belief.steps_behind()};
  } else {
    for (const Term fact : history.last().facts()) probabilities[fact] = 1;
  }
  // Rounded, so that a certain fact gets exactly 1.
  for (const auto& [fact, probability] : probabilities)
    beliefs.facts.emplace_back(fact, std::round(probability * 1e9) / 1e9);
  std::ranges::sort(beliefs.facts, [&](const auto& a, const auto& b) {
    return std::is_lt(game.terms().compare(a.first, b.first));
  });
  return beliefs;
}

}  // namespace ludex
