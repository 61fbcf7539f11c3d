#include "match/study/calibration.h"

#include <absl/container/flat_hash_map.h>

#include <cmath>

#include "interpreter/random_moves.h"
#include "match/seats.h"
#include "search/belief/belief.h"
#include "search/belief/setup_space.h"
#include "search/hidden/opponent_model.h"
#include "search/prior/prior_file.h"
#include "search/random_games.h"

namespace ludex {
namespace {

void judge_belief(const belief::Particles& particles, const State& truth, Calibration& calibration) {
  constexpr double rounding = 1e-9;
  absl::flat_hash_map<Term, double> probabilities;
  for (const belief::Particle& particle : particles)
    particle.now->state.view().for_each_fact([&](Term fact) { probabilities[fact] += particle.weight; });
  const std::vector<Term> held = truth.facts();
  for (const Term fact : held) calibration.ruled_out += probabilities.try_emplace(fact).second ? 1 : 0;
  for (const auto& [fact, probability] : probabilities) {
    const bool holds = std::ranges::binary_search(held, fact);
    if (holds && probability > 1 - rounding) continue;
    const auto place =
        static_cast<std::size_t>((probability + rounding) * static_cast<double>(calibration.bins.size()));
    Calibration::Bin& bin = calibration.bins[std::min(place, calibration.bins.size() - 1)];
    ++bin.facts;
    bin.held += holds ? 1 : 0;
    bin.expected += probability;
  }
}

// All the players follow the policy.
std::vector<RandomGames::Walk> game_by_policy(StateMachine& machine, const State& start,
                                              net::NetworkEvaluator& policy, Random& random) {
  std::vector<RandomGames::Walk> line = {{0, start, machine.inspect(start)}};
  while (!line.back().position.terminal && line.size() <= limits::match_steps) {
    RandomGames::Walk& now = line.back();
    now.moves = draw_joint_move(now.position.choices, random);
    for (const Role role : machine.game().traits().players()) {
      const eval::Decision decision{now.state.view(), role, now.position.choices[role].moves, {}};
      if (decision.moves.size() > 1) now.moves[role] = policy.draw_moves({&decision, 1}, random).front();
    }
    Successor next = machine.advance(now.state, now.moves, Percepts::report);
    line.push_back({0, next.state, machine.inspect(next.state), {}, std::move(next.percepts)});
  }
  return line;
}

}  // namespace

double Calibration::error() const {
  double sum = 0;
  double expected = 0;
  for (const Bin& bin : bins) {
    if (bin.facts == 0) continue;
    sum += bin.expected * std::abs(bin.expected - static_cast<double>(bin.held)) /
           static_cast<double>(bin.facts);
    expected += bin.expected;
  }
  return expected > 0 ? sum / expected : 0;
}

double Calibration::share_ruled_out() const {
  std::size_t held = 0;
  for (const Bin& bin : bins) held += bin.held;
  return held > 0 ? static_cast<double>(ruled_out) / static_cast<double>(held) : 0;
}

Calibration measure_calibration(const Game& game, const Setups& setups, const BeliefPlan& plan,
                                std::size_t matches) {
  constexpr std::uint64_t search_iterations = 1024;
  if (!game.traits().hidden_information) throw InputError("this game hides nothing, so it needs no beliefs");
  std::optional<prior::Prior> read;
  if (plan.prior_file) read = prior::read_prior(*plan.prior_file, game.traits(), plan.model);
  const prior::Prior* const prior = read ? &*read : nullptr;
  const belief::BeliefSize size{plan.worlds.value_or(belief::usual_particles(game)),
                                plan.exact.value_or(belief::usual_exact_states)};
  const std::vector<Role> players = game.traits().players();
  const std::unique_ptr<StateMachine> machine = game.make_machine();
  const auto model = plan.network_file ? net::model_for(game, *plan.network_file) : nullptr;
  std::optional<net::NetworkEvaluator> policy;
  if (model) policy.emplace(game, model);
  Random random(plan.seed);
  Calibration calibration;
  for (std::size_t match = 0; match < matches && !players.empty(); ++match) {
    const Role role = players[match % players.size()];
    const Seat seat{game, role, random.bits(), 1, own_part(setups.draw(random), game, role)};
    belief::SetupSpace others(seat, prior, random);
    const State start = others.start_with(*others.draw());
    const std::vector<RandomGames::Walk> line =
        policy ? game_by_policy(*machine, start, *policy, random)
               : random_game(*machine, start, limits::match_steps, random, Percepts::report);
    belief::Belief belief(seat, size, prior);
    std::optional<hidden::OpponentModel> opponents;
    if (model) opponents.emplace(seat, model);
    for (std::size_t step = 1; step < line.size() && !line[step].position.terminal; ++step) {
      belief.observe(observation_of(game.traits(), role, line[step - 1].moves, line[step].percepts));
      if (line[step].position.choices[role].moves.size() == 1) continue;
      ++calibration.decisions;
      if (!belief.update({{}, search_iterations})) continue;
      ++calibration.consistent_decisions;
      judge_belief(opponents ? opponents->weigh(belief) : belief.particles(), line[step].state, calibration);
    }
  }
  return calibration;
}

}  // namespace ludex
