#include "ui/scene/advised/graph_layout.h"

#include <algorithm>
#include <cmath>
#include <numbers>

namespace ludex::scene {
namespace {

using Distances = std::vector<std::vector<double>>;

// Cells with no way between them count as a little further apart than any others.
Distances distances_along(std::size_t cells, const Links& links) {
  std::vector<std::vector<std::size_t>> neighbours(cells);
  for (const auto& [a, b] : links) {
    neighbours[a].push_back(b);
    neighbours[b].push_back(a);
  }
  Distances distances(cells, std::vector<double>(cells, -1));
  double furthest = 0;
  for (std::size_t from = 0; from < cells; ++from) {
    distances[from][from] = 0;
    std::vector<std::size_t> queue = {from};
    for (std::size_t done = 0; done < queue.size(); ++done) {
      for (const std::size_t next : neighbours[queue[done]]) {
        if (distances[from][next] >= 0) continue;
        distances[from][next] = distances[from][queue[done]] + 1;
        furthest = std::max(furthest, distances[from][next]);
        queue.push_back(next);
      }
    }
  }
  for (std::vector<double>& row : distances) std::ranges::replace(row, -1.0, furthest + 1);
  return distances;
}

// By the distances to two pairs of far-apart cells, which leaves few folds to undo.
Points first_guess(const Distances& distances) {
  const auto furthest = [&](const auto& score) {
    std::size_t best = 0;
    for (std::size_t cell = 1; cell < distances.size(); ++cell)
      best = score(cell) > score(best) ? cell : best;
    return best;
  };
  const std::size_t a = furthest([&](std::size_t cell) { return distances[0][cell]; });
  const std::size_t b = furthest([&](std::size_t cell) { return distances[a][cell]; });
  const std::size_t c =
      furthest([&](std::size_t cell) { return std::min(distances[a][cell], distances[b][cell]); });
  const std::size_t d = furthest([&](std::size_t cell) {
    return distances[c][cell] - std::abs(distances[a][cell] - distances[b][cell]) / 2;
  });
  Points points;
  for (std::size_t cell = 0; cell < distances.size(); ++cell) {
    // The nudge parts cells that would start in one place.
    const auto nudge = static_cast<double>(cell);
    points.push_back({(distances[a][cell] - distances[b][cell]) / 2 + std::cos(nudge) / 10,
                      (distances[c][cell] - distances[d][cell]) / 2 + std::sin(nudge) / 10});
  }
  return points;
}

void relax(const Distances& distances, Points& points) {
  for (std::size_t cell = 0; cell < points.size(); ++cell) {
    std::array<double, 2> sum = {0, 0};
    double weights = 0;
    for (std::size_t other = 0; other < points.size(); ++other) {
      if (other == cell) continue;
      const double wanted = distances[cell][other];
      const double dx = points[cell][0] - points[other][0];
      const double dy = points[cell][1] - points[other][1];
      const double stretch = wanted / std::max(std::sqrt(dx * dx + dy * dy), 1e-9);
      const double weight = 1 / (wanted * wanted);
      sum[0] += weight * (points[other][0] + stretch * dx);
      sum[1] += weight * (points[other][1] + stretch * dy);
      weights += weight;
    }
    if (weights > 0) points[cell] = {sum[0] / weights, sum[1] / weights};
  }
}

// The first cell goes above the centre, and the second to its left.
void stand_upright(Points& points) {
  std::array<double, 2> centre = {0, 0};
  for (const auto& [x, y] : points) {
    centre[0] += x / static_cast<double>(points.size());
    centre[1] += y / static_cast<double>(points.size());
  }
  const double turn = std::numbers::pi / 2 - std::atan2(points[0][1] - centre[1], points[0][0] - centre[0]);
  for (auto& point : points) {
    const double x = point[0] - centre[0];
    const double y = point[1] - centre[1];
    point = {x * std::cos(turn) - y * std::sin(turn), x * std::sin(turn) + y * std::cos(turn)};
  }
  if (points.size() < 2 || points[1][0] <= 0) return;
  for (auto& point : points) point[0] = -point[0];
}

}  // namespace

Points lay_out(std::size_t cells, const Links& links) {
  constexpr int rounds = 150;
  if (cells == 0) return {};
  const Distances distances = distances_along(cells, links);
  Points points = first_guess(distances);
  for (int round = 0; round < rounds; ++round) relax(distances, points);
  stand_upright(points);
  normalise(points, links);
  return points;
}

void normalise(Points& points, const Links& links) {
  double total = 0;
  for (const auto& [a, b] : links)
    total += std::hypot(points[a][0] - points[b][0], points[a][1] - points[b][1]);
  if (total == 0) return;
  const double scale = static_cast<double>(links.size()) / total;
  for (auto& point : points) point = {point[0] * scale, point[1] * scale};
}

}  // namespace ludex::scene
