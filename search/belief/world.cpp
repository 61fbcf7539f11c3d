#include "search/belief/world.h"

#include <absl/container/flat_hash_map.h>
#include <absl/container/flat_hash_set.h>

#include <numeric>

namespace ludex::belief {
namespace {

double total_weight(const Worlds& worlds) {
  double total = 0;
  for (const World& world : worlds) total += world.weight;
  return total;
}

}  // namespace

double probability_of(const Choices& choices, std::size_t index) {
  if (choices.weights.empty()) return 1 / static_cast<double>(choices.moves.size());
  return choices.weights[index] / std::accumulate(choices.weights.begin(), choices.weights.end(), 0.0);
}

std::size_t count_states(const Worlds& worlds) {
  absl::flat_hash_set<std::uint64_t> states;
  for (const World& world : worlds) states.insert(quick_hash(world.now->state.facts()));
  return states.size();
}

void merge(Worlds& worlds, Alike alike, Random& random) {
  const double total = total_weight(worlds);
  absl::flat_hash_map<std::uint64_t, std::size_t> places;
  Worlds merged;
  for (World& world : worlds) {
    world.weight /= total;
    const std::uint64_t key =
        alike == Alike::in_state ? quick_hash(world.now->state.facts()) : world.now->history_hash;
    const auto [place, fresh] = places.try_emplace(key, merged.size());
    if (fresh) {
      merged.push_back(std::move(world));
      continue;
    }
    World& same = merged[place->second];
    same.weight += world.weight;
    if (random.fraction() * same.weight < world.weight) same.now = std::move(world.now);
  }
  worlds = std::move(merged);
}

Worlds resample(const Worlds& worlds, std::size_t count, Random& random) {
  const double spacing = total_weight(worlds) / static_cast<double>(count);
  double until_next = spacing * random.fraction();
  Worlds drawn;
  for (auto world = worlds.begin(); drawn.size() < count; until_next += spacing) {
    for (; until_next >= world->weight && world + 1 != worlds.end(); ++world) until_next -= world->weight;
    drawn.push_back({world->now, 1 / static_cast<double>(count)});
  }
  return drawn;
}

}  // namespace ludex::belief
