#include "search/belief/particle.h"

#include <absl/container/flat_hash_map.h>

#include <numeric>

#include "base/assert.h"

namespace ludex::belief {

double probability_of(const Choices& choices, std::size_t index) {
  if (choices.weights.empty()) return 1 / static_cast<double>(choices.moves.size());
  return choices.weights[index] / std::accumulate(choices.weights.begin(), choices.weights.end(), 0.0);
}

Particles resample(const Particles& particles, std::size_t count, Random& random) {
  LUDEX_ASSERT(!particles.empty());
  Particles drawn;
  drawn.reserve(count);
  for_each_draw(particles, count, random, [&](std::size_t index) {
    drawn.push_back({particles[index].now, 1 / static_cast<double>(count)});
  });
  return drawn;
}

Particles distinct_states(const Particles& particles) {
  absl::flat_hash_map<std::uint64_t, std::size_t> places;
  Particles merged;
  for (const Particle& particle : particles) {
    const auto [place, is_new] = places.try_emplace(particle.now->state.hash(), merged.size());
    if (is_new) merged.push_back({particle.now, 0});
    merged[place->second].weight += particle.weight;
  }
  return merged;
}

}  // namespace ludex::belief
