#include "search/belief/particle.h"

#include <absl/container/flat_hash_map.h>
#include <absl/container/flat_hash_set.h>

#include <numeric>

#include "base/assert.h"

namespace ludex::belief {
namespace {

double total_weight(const Particles& particles) {
  double total = 0;
  for (const Particle& particle : particles) total += particle.weight;
  return total;
}

}  // namespace

Path path_to(const HistoryNode* node) {
  Path path;
  for (; node != nullptr; node = node->before.get()) path.push_back(node);
  std::ranges::reverse(path);
  return path;
}

double probability_of(const Choices& choices, std::size_t index) {
  if (choices.weights.empty()) return 1 / static_cast<double>(choices.moves.size());
  return choices.weights[index] / std::accumulate(choices.weights.begin(), choices.weights.end(), 0.0);
}

std::size_t count_states(const Particles& particles) {
  absl::flat_hash_set<std::uint64_t> states;
  for (const Particle& particle : particles) states.insert(particle.now->state.hash());
  return states.size();
}

void merge(Particles& particles, Alike alike, Random& random) {
  const double total = total_weight(particles);
  LUDEX_ASSERT(particles.empty() || total > 0);
  absl::flat_hash_map<std::uint64_t, std::size_t> places;
  Particles merged;
  for (Particle& particle : particles) {
    particle.weight /= total;
    const std::uint64_t key =
        alike == Alike::in_state ? particle.now->state.hash() : particle.now->history_hash;
    const auto [place, fresh] = places.try_emplace(key, merged.size());
    if (fresh) {
      merged.push_back(std::move(particle));
      continue;
    }
    Particle& same = merged[place->second];
    same.weight += particle.weight;
    if (random.fraction() * same.weight < particle.weight) same.now = std::move(particle.now);
  }
  particles = std::move(merged);
}

Particles resample(const Particles& particles, std::size_t count, Random& random) {
  LUDEX_ASSERT(!particles.empty());
  const double spacing = total_weight(particles) / static_cast<double>(count);
  double until_next = spacing * random.fraction();
  Particles drawn;
  for (auto particle = particles.begin(); drawn.size() < count; until_next += spacing) {
    for (; until_next >= particle->weight && particle + 1 != particles.end(); ++particle)
      until_next -= particle->weight;
    drawn.push_back({particle->now, 1 / static_cast<double>(count)});
  }
  return drawn;
}

}  // namespace ludex::belief
