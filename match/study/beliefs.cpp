#include "match/study/beliefs.h"

#include <absl/container/flat_hash_map.h>

#include "match/automatic_steps.h"
#include "match/seats.h"
#include "search/belief/belief.h"
#include "search/belief/hints.h"
#include "search/hidden/opponent_model.h"
#include "search/prior/prior_file.h"

namespace ludex {
namespace {

belief::BeliefSize size_for(const MatchHistory& history, const BeliefPlan& plan) {
  constexpr std::size_t nanoseconds_for_a_round = 16'000'000;
  constexpr std::size_t exact_states = 20'000;
  constexpr double thoroughness = 1.1;
  const Game& game = history.game;
  const std::size_t affordable =
      nanoseconds_for_a_round / ((history.moves.size() + 1) * belief::cost_of_a_step(game));
  const std::size_t most = history.setup.empty() ? 65'536 : 4096;
  const std::size_t particles =
      std::clamp(affordable - affordable % game.lanes(), belief::usual_particles(game), most);
  return {plan.worlds.value_or(particles), plan.exact.value_or(exact_states), thoroughness};
}

bool shows_anothers_item(const MatchHistory& history, std::size_t step, Role role) {
  const Game& game = history.game;
  const auto own_list_in = [&](const State& state) { return own_part(setup_in(game, state), game, role); };
  const belief::Hints hints(game.terms(), history.percepts[step][role]);
  return std::ranges::any_of(prior::items_of(game.traits()),
                             [&](Term item) { return hints.mentions(item); }) &&
         own_list_in(history.states[step]) == own_list_in(history.states[step + 1]);
}

using WeighParticles = std::function<belief::Particles()>;

void add_estimates(const belief::Belief& belief, const WeighParticles& weigh, std::size_t step,
                   std::vector<ListEstimate>& estimates) {
  const std::vector<Role> roles = belief.roles_with_unknown_lists();
  if (roles.empty()) return;
  const belief::Particles particles = weigh();
  for (std::size_t index = 0; index < roles.size(); ++index) {
    std::vector<double> counts((*particles.front().now->lists)[index].size());
    for (const belief::Particle& particle : particles) {
      for (std::size_t item = 0; item < counts.size(); ++item)
        counts[item] += particle.weight * (*particle.now->lists)[index][item];
    }
    for (double& count : counts) count = std::round(count * 1e4) / 1e4;
    estimates.push_back({roles[index], step, std::move(counts)});
  }
}

// Returns the estimates of the lists on the way.
std::vector<ListEstimate> follow(const MatchHistory& history, Role role, belief::Belief& belief,
                                 const WeighParticles& weigh) {
  constexpr std::uint64_t most_repairs = 2000;
  constexpr std::uint64_t rejuvenations_on_the_way = 4;
  std::vector<ListEstimate> estimates;
  const std::size_t steps = history.moves.size();
  if (steps > 0) add_estimates(belief, weigh, 0, estimates);
  bool is_consistent = true;
  for (std::size_t step = 0; step < steps; ++step) {
    belief.observe(history.observation(step, role));
    if (history.position().terminal && step + 1 == steps) belief.conclude();
    if (!is_consistent || estimates.empty() || step + 1 == steps || !shows_anothers_item(history, step, role))
      continue;
    is_consistent = belief.catch_up({{}, most_repairs});
    if (!is_consistent) continue;
    belief.rejuvenate({{}, rejuvenations_on_the_way});
    add_estimates(belief, weigh, number_of(history, step + 1), estimates);
  }
  if (is_consistent && belief.catch_up({{}, most_repairs})) belief.rejuvenate({});
  add_estimates(belief, weigh, number_of(history, steps - belief.steps_behind()), estimates);
  return estimates;
}

}  // namespace

Beliefs find_beliefs(const MatchHistory& history, const BeliefPlan& plan) {
  const Game& game = history.game;
  std::optional<prior::Prior> prior;
  if (plan.prior_file) prior = prior::read_prior(*plan.prior_file, game.traits(), plan.model);
  Beliefs beliefs;
  absl::flat_hash_map<Term, double> probabilities;
  if (game.traits().hidden_information) {
    const Seat seat{game, plan.role, plan.seed, 1, own_part(history.setup, game, plan.role)};
    belief::Belief belief(seat, size_for(history, plan), prior ? &*prior : nullptr);
    std::optional<hidden::OpponentModel> opponents;
    if (plan.network_file) opponents.emplace(seat, net::model_for(game, *plan.network_file));
    const auto particles = [&] { return opponents ? opponents->weigh(belief) : belief.particles(); };
    std::vector<ListEstimate> estimates = follow(history, plan.role, belief, particles);
    for (const belief::Particle& particle : particles())
      particle.now->state.view().for_each_fact([&](Term fact) { probabilities[fact] += particle.weight; });
    beliefs = {{},
               distinct_states(belief.particles()).size(),
               belief.is_exact(),
               belief.repairs(),
               belief.steps_behind(),
               std::move(estimates)};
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
