#include "python/env/possible_paths.h"

#include "search/belief/belief.h"

namespace ludex::env {

PossiblePaths find_possible_paths(const Game& game, const scene::ObservationHistory& history, bool is_over,
                                  std::size_t samples, std::uint64_t seed, const Deadline& deadline) {
  constexpr std::uint64_t most_repairs = 2000;
  const std::unique_ptr<StateMachine> machine = game.make_machine();
  machine->set_deadline(deadline);
  if (!game.traits().hidden_information) {
    NodePointer node = first_node(*machine, {});
    for (const Observation& step : history.steps) node = next_node(*machine, node, step.all_moves);
    return {{node}, {1}};
  }

  belief::Belief belief({game, history.role, seed, 1, history.setup}, {samples, samples});
  for (const Observation& step : history.steps) belief.observe(step);
  if (is_over && !history.steps.empty()) belief.conclude();
  const bool is_consistent = belief.catch_up({deadline, most_repairs});
  if (is_consistent) belief.rejuvenate({deadline});
  deadline.check();
  if (!is_consistent)
    throw InputError("no history was found that fits all that the role has seen; try more samples");

  PossiblePaths paths{{}, {}, belief.is_exact()};
  std::vector<std::span<const Move>> moves;
  for (const belief::Particle& particle : belief.particles()) {
    paths.nodes.push_back(first_node(*machine, belief.setup_of(particle)));
    paths.probabilities.push_back(particle.weight);
    moves.emplace_back(particle.now->moves);
  }
  extend_all(*machine, paths.nodes, moves);
  return paths;
}

}  // namespace ludex::env
