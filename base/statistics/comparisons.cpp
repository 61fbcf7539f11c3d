#include "base/statistics/comparisons.h"

#include <algorithm>

#include "base/assert.h"

namespace ludex::statistics {

double lead_over(std::span<const Placing> match, std::size_t agent, std::size_t opponent) {
  double total = 0;
  double meetings = 0;
  for (const Placing& own : match) {
    for (const Placing& other : match) {
      if (own.agent != agent || other.agent != opponent) continue;
      meetings += 1;
      total += std::clamp(own.goal - other.goal, -100, 100);
    }
  }
  LUDEX_ASSERT(meetings > 0);
  return total / meetings;
}

double score_against(std::span<const Placing> match, std::size_t agent, std::size_t opponent) {
  return (100 + lead_over(match, agent, opponent)) / 200;
}

double share_of_win(std::span<const int> goals, std::size_t seat) {
  const int best = std::ranges::max(goals);
  return goals[seat] == best ? 1 / static_cast<double>(std::ranges::count(goals, best)) : 0;
}

Comparisons::Comparisons(std::vector<std::size_t> agents)
    : agents_(std::move(agents)),
      scores_(size() * size()),
      point_products_(size() * size()),
      points_by_matches_(size()) {}

void Comparisons::add_round(std::span<const std::vector<Placing>> matches) {
  if (size() < 2) return;
  const auto count = static_cast<double>(matches.size());
  std::vector<double> points(size());
  for (std::size_t agent = 0; agent < size(); ++agent) {
    for (std::size_t opponent = 0; opponent < size(); ++opponent) {
      if (opponent == agent) continue;
      double total = 0;
      for (const std::vector<Placing>& match : matches) total += score_against(match, agent, opponent);
      scores_[agent * size() + opponent].add_round(total, count);
      points[agent] += total;
    }
    scores_[agent * size() + agent].add_round(points[agent] / static_cast<double>(size() - 1), count);
  }
  for (std::size_t first = 0; first < size(); ++first) {
    points_by_matches_[first] += points[first] * count;
    for (std::size_t second = 0; second < size(); ++second)
      point_products_[first * size() + second] += points[first] * points[second];
  }
  matches_squared_ += count * count;
}

double Comparisons::covariance(std::size_t first, std::size_t second) const {
  const auto mean_points = [&](std::size_t agent) {
    return score(agent).total() * static_cast<double>(size() - 1) / score(agent).matches();
  };
  const double rounds = score(first).rounds();
  const double products = point_products_[first * size() + second] -
                          mean_points(first) * points_by_matches_[second] -
                          mean_points(second) * points_by_matches_[first] +
                          mean_points(first) * mean_points(second) * matches_squared_;
  return products * rounds / (rounds - 1);
}

}  // namespace ludex::statistics
