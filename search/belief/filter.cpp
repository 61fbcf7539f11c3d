#include "search/belief/filter.h"

#include <cmath>

namespace ludex::belief {

double Filter::ways_on(const Moment& moment, const Sighting& seen) const {
  double ways = stepper_.allows(moment, seen) ? 1 : 0;
  for (Role role = 0; role < moment.choices.size(); ++role) {
    if (!stepper_.is_known(role, seen)) ways *= static_cast<double>(moment.choices[role].moves.size());
  }
  return ways;
}

double Filter::ways_on(const Worlds& worlds, const Sighting& seen) const {
  double total = 0;
  for (const World& world : worlds) total += ways_on(*world.now, seen);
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
    const auto ways = static_cast<std::size_t>(ways_on(*world.now, seen));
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
  constexpr std::size_t furthest = 10;
  std::size_t most = 0;
  for (const auto& [moment, matched] : misses_) most = std::max(most, matched);
  Worlds worlds;
  absl::flat_hash_map<const Moment*, std::size_t> places;
  for (const auto& [moment, matched] : misses_) {
    const auto [place, is_new] = places.try_emplace(moment.get(), worlds.size());
    if (is_new) worlds.push_back({moment, 0});
    double& weight = worlds[place->second].weight;
    weight = std::max(
        weight, std::ldexp(1.0, -bits_per_percept * static_cast<int>(std::min(most - matched, furthest))));
  }
  return worlds;
}

void Filter::try_hinted_moves(const World& world, const Sighting& seen, Hints& hints) {
  JointMove moves;
  double weight = world.weight;
  for (const Choices& choices : world.now->choices) {
    const bool known = stepper_.is_known(moves.size(), seen);
    const Hints::Share draw = known ? Hints::Share{0, 1} : hints.draw_most_mentioned(choices, random_);
    moves.push_back(known ? seen.own_move : choices.moves[draw.index]);
    weight *= draw.probability;
  }
  attempts_.push_back({world.now, std::move(moves), &seen});
  weights_.push_back(weight);
}

// Draws by the moves' own odds, and leaves out what try_hinted_moves could have drawn.
void Filter::try_other_moves(const World& world, const Sighting& seen, Hints& hints) {
  JointMove moves;
  bool is_hinted = true;
  for (const Choices& choices : world.now->choices) {
    const bool known = stepper_.is_known(moves.size(), seen);
    const std::size_t index = known ? 0 : choices.draw(random_);
    moves.push_back(known ? seen.own_move : choices.moves[index]);
    is_hinted = is_hinted && (known || hints.is_most_mentioned(choices, index));
  }
  if (is_hinted) return;
  attempts_.push_back({world.now, std::move(moves), &seen});
  weights_.push_back(world.weight);
}

// Every world tries the hinted moves, so none is lost by luck where the percepts simply name the move.
Worlds Filter::by_sampling(const Worlds& worlds, const Sighting& seen, std::size_t wanted) {
  constexpr std::size_t most_rounds = 4;
  constexpr std::size_t worlds_for_each_other_try = 3;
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
    for (const World& world : resample(possible, wanted, random_)) try_hinted_moves(world, seen, hints);
    for (const World& world : resample(possible, wanted / worlds_for_each_other_try + 1, random_))
      try_other_moves(world, seen, hints);
    run_attempts(reached);
  }
  return reached;
}

bool Filter::any_fits(const Worlds& worlds, const Sighting& seen) {
  attempts_.clear();
  weights_.clear();
  Hints hints(stepper_.game().terms());
  hints.add(seen);
  for (const World& world : worlds) {
    if (stepper_.allows(*world.now, seen)) try_hinted_moves(world, seen, hints);
  }
  Worlds reached;
  run_attempts(reached);
  return !reached.empty();
}

}  // namespace ludex::belief
