#include "search/belief/filter.h"

#include <cmath>

namespace ludex::belief {

double Filter::ways_on(const HistoryNode& node, const Observation& seen) const {
  double ways = stepper_.allows(node, seen) ? 1 : 0;
  for (Role role = 0; role < node.choices.size(); ++role) {
    if (!stepper_.is_known(role, seen)) ways *= static_cast<double>(node.choices[role].moves.size());
  }
  return ways;
}

double Filter::ways_on(const Particles& particles, const Observation& seen) const {
  double total = 0;
  for (const Particle& particle : particles) total += ways_on(*particle.now, seen);
  return total;
}

void Filter::run_attempts(Particles& reached) {
  constexpr std::size_t most_misses = 1U << 14U;
  std::vector<HistoryPointer> nodes = stepper_.run(attempts_);
  for (std::size_t index = 0; index < nodes.size(); ++index) {
    if (nodes[index]) {
      reached.push_back({std::move(nodes[index]), weights_[index]});
    } else if (misses_.size() < most_misses) {
      misses_.emplace_back(attempts_[index].from, attempts_[index].percepts_matched);
    }
  }
  attempts_.clear();
  weights_.clear();
}

Particles Filter::by_enumeration(const Particles& particles, const Observation& seen) {
  attempts_.clear();
  weights_.clear();
  Particles reached;
  for (const Particle& particle : particles) {
    const auto ways = static_cast<std::size_t>(ways_on(*particle.now, seen));
    for (std::size_t way = 0; way < ways; ++way) {
      JointMove moves;
      double weight = particle.weight;
      std::size_t rest = way;
      for (const Choices& choices : particle.now->choices) {
        const bool known = stepper_.is_known(moves.size(), seen);
        const std::size_t index = rest % choices.moves.size();
        moves.push_back(known ? seen.own_move : choices.moves[index]);
        if (known) continue;
        weight *= probability_of(choices, index);
        rest /= choices.moves.size();
      }
      attempts_.push_back({particle.now, std::move(moves), &seen});
      weights_.push_back(weight);
      if (attempts_.size() >= stepper_.game().lanes()) run_attempts(reached);
    }
  }
  run_attempts(reached);
  return reached;
}

Particles Filter::near_misses() const {
  constexpr int bits_per_percept = 5;
  constexpr std::size_t furthest = 10;
  std::size_t most = 0;
  for (const auto& [node, matched] : misses_) most = std::max(most, matched);
  Particles particles;
  absl::flat_hash_map<const HistoryNode*, std::size_t> places;
  for (const auto& [node, matched] : misses_) {
    const auto [place, is_new] = places.try_emplace(node.get(), particles.size());
    if (is_new) particles.push_back({node, 0});
    double& weight = particles[place->second].weight;
    weight = std::max(
        weight, std::ldexp(1.0, -bits_per_percept * static_cast<int>(std::min(most - matched, furthest))));
  }
  return particles;
}

void Filter::try_hinted_moves(const Particle& particle, const Observation& seen, Hints& hints) {
  JointMove moves;
  double weight = particle.weight;
  for (const Choices& choices : particle.now->choices) {
    const bool known = stepper_.is_known(moves.size(), seen);
    const Hints::Share draw = known ? Hints::Share{0, 1} : hints.draw_most_mentioned(choices, random_);
    moves.push_back(known ? seen.own_move : choices.moves[draw.index]);
    weight *= draw.probability;
  }
  attempts_.push_back({particle.now, std::move(moves), &seen});
  weights_.push_back(weight);
}

// Draws by the moves' own odds, and leaves out what try_hinted_moves could have drawn.
void Filter::try_other_moves(const Particle& particle, const Observation& seen, Hints& hints) {
  JointMove moves;
  bool is_hinted = true;
  for (const Choices& choices : particle.now->choices) {
    const bool known = stepper_.is_known(moves.size(), seen);
    const std::size_t index = known ? 0 : choices.draw(random_);
    moves.push_back(known ? seen.own_move : choices.moves[index]);
    is_hinted = is_hinted && (known || hints.is_most_mentioned(choices, index));
  }
  if (is_hinted) return;
  attempts_.push_back({particle.now, std::move(moves), &seen});
  weights_.push_back(particle.weight);
}

// Every particle tries the hinted moves, so none is lost by luck where the percepts simply name the move.
Particles Filter::by_sampling(const Particles& particles, const Observation& seen, std::size_t wanted) {
  constexpr std::size_t most_rounds = 4;
  constexpr std::size_t particles_for_each_other_try = 3;
  attempts_.clear();
  weights_.clear();
  Particles possible;
  std::ranges::copy_if(particles, std::back_inserter(possible),
                       [&](const Particle& particle) { return stepper_.allows(*particle.now, seen); });
  Hints hints(stepper_.game().terms());
  hints.add(seen);
  Particles reached;
  for (std::size_t round = 0; round < most_rounds && !possible.empty() && 2 * reached.size() < wanted;
       ++round) {
    for (const Particle& particle : resample(possible, wanted, random_))
      try_hinted_moves(particle, seen, hints);
    for (const Particle& particle : resample(possible, wanted / particles_for_each_other_try + 1, random_))
      try_other_moves(particle, seen, hints);
    run_attempts(reached);
  }
  return reached;
}

bool Filter::any_fits(const Particles& particles, const Observation& seen) {
  attempts_.clear();
  weights_.clear();
  Hints hints(stepper_.game().terms());
  hints.add(seen);
  for (const Particle& particle : particles) {
    if (stepper_.allows(*particle.now, seen)) try_hinted_moves(particle, seen, hints);
  }
  Particles reached;
  run_attempts(reached);
  return !reached.empty();
}

}  // namespace ludex::belief
