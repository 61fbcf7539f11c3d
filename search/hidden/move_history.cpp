#include "search/hidden/move_history.h"

namespace ludex::hidden {
namespace {

using Arm = InformationTree::Arm;
using Node = InformationTree::Node;

template <class Value>
double mean_over_visits(const Node& node, const Value& value_of) {
  double sum = 0;
  double visits = 0;
  for (const Arm& arm : node) {
    sum += arm.visits * static_cast<double>(value_of(arm));
    visits += arm.visits;
  }
  return sum / std::max(visits, 1.0);
}

double mean_of(const Node& node) {
  return mean_over_visits(node, [](const Arm& arm) { return arm.mean; });
}

}  // namespace

void MoveHistory::learn(const Node& node) {
  if (std::ranges::count(node, 0U, &Arm::visits) + 1 >= std::ssize(node)) return;
  const double mean = mean_of(node);
  for (const Arm& arm : node) {
    for (Record* record : {&of_moves_[arm.move], &of_kinds_[terms_.functor(arm.move)]}) {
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

std::vector<double> MoveHistory::steadied_means(const Node& root) {
  // Differences of this many times the variance of the noise are real, whatever earlier searches found.
  constexpr double clear = 4;
  constexpr double least_surprise = 0.1;
  const auto square = [](double number) { return number * number; };
  const double level = mean_over_visits(root, [&](const Arm& arm) { return arm.mean - lead_of(arm.move); });
  const double spread =
      mean_over_visits(root, [&](const Arm& arm) { return square(arm.mean - lead_of(arm.move) - level); });
  const double variance = mean_over_visits(root, [](const Arm& arm) { return arm.variance; });
  double visits = 0;
  for (const Arm& arm : root) visits += arm.visits;
  const double noise = variance * static_cast<double>(root.size() - 1) / std::max(visits, 1.0);
  surprise_sum_ += std::min(spread, clear * noise) - noise;
  const double surprise =
      std::max({surprise_sum_ / ++roots_, spread - clear * noise, least_surprise * noise});

  const std::uint32_t most_visits = std::ranges::max(root, {}, &Arm::visits).visits;
  std::vector<double> means;
  for (const Arm& arm : root) {
    const double trust = variance > 0 ? surprise * arm.visits / (surprise * arm.visits + variance) : 1;
    const double steadied = trust * arm.mean + (1 - trust) * (level + lead_of(arm.move));
    // The search turned away from such a move, and history may not bring it back.
    means.push_back(3 * arm.visits < most_visits ? std::min<double>(steadied, arm.mean) : steadied);
  }
  return means;
}

}  // namespace ludex::hidden
