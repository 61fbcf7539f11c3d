#pragma once

#include <memory>
#include <vector>

#include "interpreter/game.h"
#include "search/observation.h"
#include "search/prior/list_model.h"

namespace ludex::belief {

// The private set-ups that a role was not told, in the order of the roles that brought them.
using Lists = std::vector<prior::Counts>;
using ListsPointer = std::shared_ptr<const Lists>;

// A possible history, as it stood after some step.
struct HistoryPoint {
  State state;
  ListsPointer lists = {};
  double log_likelihood = 0;  // of the moves that led here, given the lists
};

struct History : HistoryPoint {
  std::vector<Move> moves = {};  // for each step and then each role
  // From which it can be played again. They may still have lists that have since been replaced.
  std::vector<HistoryPoint> checkpoints = {};
  double miss = 0;  // during a repair, how far it is from giving the next observation; under 1 if it does
};

struct Particle {
  const History* now = nullptr;
  double weight = 1;
};
using Particles = std::vector<Particle>;

// The number of moves, if it is not one of them.
inline std::size_t index_of(Move move, const Choices& choices) {
  return static_cast<std::size_t>(std::ranges::find(choices.moves, move) - choices.moves.begin());
}
// That of each move, when chance keeps to its odds and players choose uniformly.
double probability_of(const Choices& choices, std::size_t index);

// Systematic resampling: calls visit(index) `count` times, in order and in proportion to the items' weights.
template <class Items, class Visit>
void for_each_draw(const Items& items, std::size_t count, Random& random, const Visit& visit) {
  double total = 0;
  for (const auto& item : items) total += item.weight;
  const double spacing = total / static_cast<double>(count);
  double until_next = spacing * random.fraction();
  for (std::size_t index = 0; count > 0; --count, until_next += spacing) {
    for (; until_next >= items[index].weight && index + 1 < items.size(); ++index)
      until_next -= items[index].weight;
    visit(index);
  }
}

// `count` particles of equal weight.
Particles resample(const Particles& particles, std::size_t count, Random& random);
// One particle for each state, with the weight of all that are in it.
Particles distinct_states(const Particles& particles);

}  // namespace ludex::belief
