#include "search/material/playout_fit.h"

#include <cmath>
#include <numeric>

namespace ludex::material {
namespace {

void centre(std::span<double> values) {
  const double mean = std::accumulate(values.begin(), values.end(), 0.0) / static_cast<double>(values.size());
  for (double& value : values) value -= mean;
}

}  // namespace

double fit_to_playouts(StateMachine& machine, States states, std::span<const double> measure,
                       std::uint64_t playouts, Random& random) {
  PlayoutPlan plan;
  plan.playouts_per_start = playouts;
  plan.tolerant = true;
  const PlayoutResults results = machine.play_out(states, plan, random);
  const std::vector<Role> players = machine.game().traits().players();
  std::vector<double> by_measure;
  std::vector<double> by_playouts;
  for (const Role role : players) {
    const auto first = std::ssize(by_measure);
    for (std::size_t state = 0; state < states.size(); ++state) {
      if (results.finished(state) == 0) continue;
      by_measure.push_back(measure[state * machine.game().role_count() + role]);
      by_playouts.push_back(0);
      for (const Role other : players)
        by_playouts.back() += results.mean_goal(state, role) - results.mean_goal(state, other);
    }
    centre(std::span(by_measure).subspan(first));
    centre(std::span(by_playouts).subspan(first));
  }
  const auto dot = [](const auto& a, const auto& b) {
    return std::inner_product(a.begin(), a.end(), b.begin(), 0.0);
  };
  const double spread = std::sqrt(dot(by_measure, by_measure) * dot(by_playouts, by_playouts));
  return spread > 0 ? dot(by_measure, by_playouts) / spread : 0;
}

std::uint64_t affordable_playouts(const Game& game, double steps) {
  constexpr double gates_in_all = 1e11;
  const auto gates = static_cast<double>(game.get_ready_for({}).value_or(0) + 1);
  return static_cast<std::uint64_t>(std::clamp(gates_in_all / (steps * gates), 2.0, 32.0));
}

}  // namespace ludex::material
