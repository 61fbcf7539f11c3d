#include "search/hidden/move_history.h"

namespace ludex::hidden {
namespace {

using mcts::Arm;
using mcts::RoleArms;

// `value_of` takes an arm and its move.
template <class Value>
double mean_over_visits(const RoleArms& side, const Value& value_of) {
  double sum = 0;
  double visits = 0;
  for (std::size_t index = 0; index < side.count; ++index) {
    const Arm& arm = side.first_arm[index];
    sum += arm.visits * static_cast<double>(value_of(arm, side.first_move[index]));
    visits += arm.visits;
  }
  return sum / std::max(visits, 1.0);
}

}  // namespace

void MoveHistory::learn(const RoleArms& side) {
  if (std::ranges::count(side.arms(), 0U, &Arm::visits) + 1 >= side.count) return;
  const double mean = mean_over_visits(side, [](const Arm& arm, Move) { return arm.mean; });
  for (std::size_t index = 0; index < side.count; ++index) {
    const Arm& arm = side.first_arm[index];
    const Move move = side.first_move[index];
    for (Record* record : {&of_moves_[move], &of_kinds_[terms_.functor(move)]}) {
      record->visits += arm.visits;
      record->lead_sum += arm.visits * (arm.mean - mean);
    }
  }
}

double MoveHistory::lead_of(Move move) {
  // A record of this many visits counts as much as the more general one behind it.
  constexpr double inertia = 500;
  const Record kind = of_kinds_[terms_.functor(move)];
  const Record own = of_moves_[move];
  return (own.lead_sum + inertia * kind.lead_sum / (kind.visits + inertia)) / (own.visits + inertia);
}

std::vector<double> MoveHistory::steadied_means(const RoleArms& root) {
  // Differences of this many times the variance of the noise are real, whatever earlier searches found.
  constexpr double clear = 4;
  constexpr double least_surprise = 0.1;
  const auto square = [](double number) { return number * number; };
  const double level =
      mean_over_visits(root, [&](const Arm& arm, Move move) { return arm.mean - lead_of(move); });
  const double spread = mean_over_visits(
      root, [&](const Arm& arm, Move move) { return square(arm.mean - lead_of(move) - level); });
  const double variance = mean_over_visits(root, [](const Arm& arm, Move) { return arm.variance; });
  double visits = 0;
  for (const Arm& arm : root.arms()) visits += arm.visits;
  const double noise = variance * static_cast<double>(root.count - 1) / std::max(visits, 1.0);
  surprise_sum_ += std::min(spread, clear * noise) - noise;
  const double surprise =
      std::max({surprise_sum_ / ++roots_, spread - clear * noise, least_surprise * noise});

  const std::uint32_t most_visits = std::ranges::max(root.arms(), {}, &Arm::visits).visits;
  std::vector<double> means;
  for (const Arm& arm : root.arms()) {
    const double trust = variance > 0 ? surprise * arm.visits / (surprise * arm.visits + variance) : 1;
    const double steadied = trust * arm.mean + (1 - trust) * (level + lead_of(root.first_move[means.size()]));
    // The search turned away from such a move, and history may not bring it back.
    means.push_back(3 * arm.visits < most_visits ? std::min<double>(steadied, arm.mean) : steadied);
  }
  return means;
}

}  // namespace ludex::hidden
