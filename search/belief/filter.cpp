#include "search/belief/filter.h"

#include <cmath>

#include "search/belief/hints.h"

namespace ludex::belief {

double Filter::ways_on(const Worlds& worlds, const Sighting& seen) const {
  double total = 0;
  for (const World& world : worlds) {
    if (!stepper_.allows(*world.now, seen)) continue;
    double ways = 1;
    for (Role role = 0; role < world.now->choices.size(); ++role) {
      if (!stepper_.is_known(role, seen)) ways *= static_cast<double>(world.now->choices[role].moves.size());
    }
    total += ways;
  }
  return total;
}

void Filter::run_attempts(Worlds& reached) {
  constexpr std::size_t most_misses = 1U << 14U;
  std::vector<MomentPointer> moments = stepper_.run(attempts_);
  for (std::size_t index = 0; index < moments.size(); ++index) {
    if (moments[index]) {
      reached.push_back({std::move(moments[index]), weights_[index]});
    } else if (misses_.size() < most_misses) {
      misses_.emplace_back(attempts_[index].from, attempts_[index].percepts_matched);
    }
  }
  attempts_.clear();
  weights_.clear();
}

Worlds Filter::by_enumeration(const Worlds& worlds, const Sighting& seen) {
  attempts_.clear();
  weights_.clear();
  Worlds reached;
  for (const World& world : worlds) {
    const auto ways = static_cast<std::size_t>(ways_on({world}, seen));
    for (std::size_t way = 0; way < ways; ++way) {
      JointMove moves;
      double weight = world.weight;
      std::size_t rest = way;
      for (const Choices& choices : world.now->choices) {
        const bool known = stepper_.is_known(moves.size(), seen);
        const std::size_t index = rest % choices.moves.size();
        moves.push_back(known ? seen.own_move : choices.moves[index]);
        if (known) continue;
        weight *= probability_of(choices, index);
        rest /= choices.moves.size();
      }
      attempts_.push_back({world.now, std::move(moves), &seen});
      weights_.push_back(weight);
      if (attempts_.size() >= stepper_.game().lanes()) run_attempts(reached);
    }
  }
  run_attempts(reached);
  return reached;
}

Worlds Filter::near_misses() const {
  constexpr int bits_per_percept = 5;
  std::size_t most = 0;
  for (const auto& [moment, matched] : misses_) most = std::max(most, matched);
  Worlds worlds;
  worlds.reserve(misses_.size());
  for (const auto& [moment, matched] : misses_)
    worlds.push_back({moment, std::ldexp(1.0, -bits_per_percept * static_cast<int>(std::min<std::size_t>(
                                                                      most - matched, 10)))});
  return worlds;
}

Worlds Filter::by_sampling(const Worlds& worlds, const Sighting& seen, std::size_t wanted) {
  constexpr std::size_t most_rounds = 4;
  attempts_.clear();
  weights_.clear();
  Worlds possible;
  std::ranges::copy_if(worlds, std::back_inserter(possible),
                       [&](const World& world) { return stepper_.allows(*world.now, seen); });
  Hints hints(stepper_.game().terms());
  hints.add(seen);
  Worlds reached;
  for (std::size_t round = 0; round < most_rounds && !possible.empty() && 2 * reached.size() < wanted;
       ++round) {
    for (const World& world : resample(possible, wanted, random_)) {
      JointMove moves;
      double weight = 1;
      for (const Choices& choices : world.now->choices) {
        const bool known = stepper_.is_known(moves.size(), seen);
        const Hints::Draw draw =
            known ? Hints::Draw{0, 1} : hints.draw(choices, Hints::Lean::to_most_mentioned, random_);
        moves.push_back(known ? seen.own_move : choices.moves[draw.index]);
        weight *= draw.correction;
      }
      attempts_.push_back({world.now, std::move(moves), &seen});
      weights_.push_back(weight);
    }
    run_attempts(reached);
  }
  return reached;
}

}  // namespace ludex::belief
