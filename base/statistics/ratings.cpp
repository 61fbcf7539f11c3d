#include "base/statistics/ratings.h"

#include <Eigen/Cholesky>
#include <Eigen/Core>
#include <algorithm>
#include <cmath>
#include <limits>
#include <map>
#include <numbers>

namespace ludex::statistics {
namespace {

using Matrix = Eigen::MatrixXd;
using Vector = Eigen::VectorXd;
using Agents = std::vector<bool>;

// All the matches of two agents. The points are the first's.
struct PairTotals {
  std::size_t first = 0;
  std::size_t second = 0;
  double points = 0;
  double matches = 0;
  double rounds = 0;
  double lone_round_squares = 0;  // matches squared, of groups whose one round shows no variance
  double prior = 0;               // the weight of its imagined draw
};

std::vector<PairTotals> edges_of(std::size_t agents, std::span<const Comparisons* const> groups) {
  std::map<std::pair<std::size_t, std::size_t>, PairTotals> by_agents;
  for (const Comparisons* group : groups) {
    for (std::size_t a = 0; a < group->size(); ++a) {
      for (std::size_t b = 0; b < group->size(); ++b) {
        const Tally& tally = group->score(a, b);
        const std::pair key(group->agents()[a], group->agents()[b]);
        if (key.first >= key.second || tally.rounds() == 0) continue;
        PairTotals& edge = by_agents.try_emplace(key, PairTotals{key.first, key.second}).first->second;
        edge.points += tally.total();
        edge.matches += tally.matches();
        edge.rounds += tally.rounds();
        if (tally.rounds() == 1) edge.lone_round_squares += tally.matches() * tally.matches();
      }
    }
  }
  std::vector<double> opponents(agents);
  for (const auto& [key, edge] : by_agents) {
    opponents[edge.first] += 1;
    opponents[edge.second] += 1;
  }
  std::vector<PairTotals> edges;
  for (auto& [key, edge] : by_agents) {
    edge.prior = 1 / std::min(opponents[edge.first], opponents[edge.second]);
    edges.push_back(edge);
  }
  return edges;
}

void add_spring(Matrix& matrix, const PairTotals& edge, double weight) {
  const auto first = static_cast<Eigen::Index>(edge.first);
  const auto second = static_cast<Eigen::Index>(edge.second);
  matrix(first, first) += weight;
  matrix(second, second) += weight;
  matrix(first, second) -= weight;
  matrix(second, first) -= weight;
}

// Who took points off whom, directly or through others.
class Links {
 public:
  Links(std::size_t agents, const std::vector<PairTotals>& edges) : pool_(agents, agents) {
    std::vector<std::vector<std::size_t>> scored_against(agents);
    std::vector<std::vector<std::size_t>> met(agents);
    for (const PairTotals& edge : edges) {
      if (edge.points > 0) scored_against[edge.first].push_back(edge.second);
      if (edge.points < edge.matches) scored_against[edge.second].push_back(edge.first);
      met[edge.first].push_back(edge.second);
      met[edge.second].push_back(edge.first);
    }
    for (std::size_t agent = 0; agent < agents; ++agent) {
      reaches_.push_back(reach(scored_against, agent));
      rated_.push_back(!met[agent].empty());
      if (pool_[agent] != agents) continue;
      const Agents linked = reach(met, agent);
      for (std::size_t other = 0; other < agents; ++other) {
        if (linked[other]) pool_[other] = agent;
      }
    }
  }

  [[nodiscard]] bool rated(std::size_t agent) const { return rated_[agent]; }
  [[nodiscard]] bool reaches(std::size_t from, std::size_t to) const { return reaches_[from][to]; }
  // The first agent of the pool.
  [[nodiscard]] std::size_t pool_of(std::size_t agent) const { return pool_[agent]; }

  // The agents whose mean rating is zero.
  [[nodiscard]] std::vector<std::size_t> base_of(std::size_t pool, std::optional<std::size_t> anchor) const {
    if (anchor && pool_[*anchor] == pool) return {*anchor};
    std::vector<std::size_t> largest;
    for (std::size_t agent = 0; agent < pool_.size(); ++agent) {
      if (pool_[agent] != pool) continue;
      std::vector<std::size_t> peers;
      for (std::size_t other = 0; other < pool_.size(); ++other) {
        if (reaches(agent, other) && reaches(other, agent)) peers.push_back(other);
      }
      if (peers.size() > largest.size()) largest = std::move(peers);
    }
    return largest;
  }

 private:
  static Agents reach(const std::vector<std::vector<std::size_t>>& next, std::size_t start) {
    Agents reached(next.size());
    reached[start] = true;
    for (std::vector<std::size_t> open{start}; !open.empty();) {
      const std::size_t agent = open.back();
      open.pop_back();
      for (const std::size_t other : next[agent]) {
        if (!reached[other]) open.push_back(other);
        reached[other] = true;
      }
    }
    return reached;
  }

  std::vector<std::size_t> pool_;
  std::vector<Agents> reaches_;
  Agents rated_;
};

// Strengths are in log odds.
class Fit {
 public:
  Fit(std::size_t agents, const std::vector<PairTotals>& edges, const Links& links)
      : size_(static_cast<Eigen::Index>(agents)), edges_(edges), strengths_(Vector::Zero(size_)) {
    constexpr int most_steps = 500;
    for (int step = 0; step < most_steps; ++step) {
      Vector slope = Vector::Zero(size_);
      Matrix curvature = Matrix::Zero(size_, size_);
      for (const PairTotals& edge : edges) {
        const double expected = expected_score(edge);
        const double surplus = edge.points + edge.prior / 2 - (edge.matches + edge.prior) * expected;
        slope(static_cast<Eigen::Index>(edge.first)) += surplus;
        slope(static_cast<Eigen::Index>(edge.second)) -= surplus;
        add_spring(curvature, edge, (edge.matches + edge.prior) * expected * (1 - expected));
      }
      // Only differences matter, so each pool's first agent is held in place.
      for (Eigen::Index agent = 0; agent < size_; ++agent) {
        if (links.pool_of(agent) == static_cast<std::size_t>(agent)) curvature(agent, agent) += 1;
      }
      curvature_.compute(curvature);
      // Newton's method overshoots from far away, unless its steps are short.
      const Vector change = curvature_.solve(slope);
      const double longest = change.cwiseAbs().maxCoeff();
      strengths_ += change / std::max(longest, 1.0);
      if (longest < 1e-10) break;
    }
  }

  // Of the agents' points.
  [[nodiscard]] Matrix covariance(std::span<const Comparisons* const> groups, const Links& links) const {
    Matrix sum = Matrix::Zero(size_, size_);
    for (const Comparisons* group : groups) {
      for (std::size_t a = 0; a < group->size() && group->score(a).rounds() > 1; ++a) {
        for (std::size_t b = 0; b < group->size(); ++b) {
          sum(static_cast<Eigen::Index>(group->agents()[a]), static_cast<Eigen::Index>(group->agents()[b])) +=
              group->covariance(a, b);
        }
      }
    }
    for (const PairTotals& edge : edges_) {
      const double expected = expected_score(edge);
      const double widest = expected * (1 - expected);
      const double round_size = edge.matches / edge.rounds;
      // The imagined draw is half a win and half a loss. After a clean sweep its spread alone gives about
      // Wilson's bound.
      const bool swept = !links.reaches(edge.first, edge.second) || !links.reaches(edge.second, edge.first);
      const double imagined = (0.5 - widest) + (swept ? 0 : prior_rounds * widest * round_size * round_size);
      add_spring(sum, edge, widest * edge.lone_round_squares + edge.prior * imagined);
    }
    return sum;
  }

  // Of an agent's lead over the mean of `base`.
  [[nodiscard]] Estimate lead(std::size_t agent, const std::vector<std::size_t>& base,
                              const Matrix& covariance) const {
    constexpr double elo_per_log_odds = 400 / std::numbers::ln10;
    Vector contrast = Vector::Unit(size_, static_cast<Eigen::Index>(agent));
    for (const std::size_t member : base)
      contrast(static_cast<Eigen::Index>(member)) -= 1 / static_cast<double>(base.size());
    const Vector influence = curvature_.solve(contrast);
    const double reach = z_95 * std::sqrt(std::max(influence.dot(covariance.lazyProduct(influence)), 0.0));
    const double value = contrast.dot(strengths_);
    return Estimate{value, value - reach, value + reach}.scaled(elo_per_log_odds);
  }

 private:
  [[nodiscard]] double expected_score(const PairTotals& edge) const {
    return 1 / (1 + std::exp(strengths_(static_cast<Eigen::Index>(edge.second)) -
                             strengths_(static_cast<Eigen::Index>(edge.first))));
  }

  Eigen::Index size_;
  const std::vector<PairTotals>& edges_;
  Vector strengths_;
  Eigen::LDLT<Matrix> curvature_;
};

}  // namespace

std::vector<std::optional<Rating>> fit_ratings(std::size_t agents, std::span<const Comparisons* const> groups,
                                               std::optional<std::size_t> anchor) {
  constexpr double infinity = std::numeric_limits<double>::infinity();
  std::vector<std::optional<Rating>> ratings(agents);
  const std::vector<PairTotals> edges = edges_of(agents, groups);
  if (edges.empty()) return ratings;
  const Links links(agents, edges);
  const Fit fit(agents, edges, links);
  const Matrix covariance = fit.covariance(groups, links);

  std::size_t pools = 0;
  for (std::size_t pool = 0; pool < agents; ++pool) {
    if (!links.rated(pool) || links.pool_of(pool) != pool) continue;
    const std::vector<std::size_t> base = links.base_of(pool, anchor);
    for (std::size_t agent = pool; agent < agents; ++agent) {
      if (links.pool_of(agent) != pool) continue;
      Estimate elo = fit.lead(agent, base, covariance);
      if (!links.reaches(agent, base.front())) elo.low = -infinity;
      if (!links.reaches(base.front(), agent)) elo.high = infinity;
      ratings[agent] = {elo, pools};
    }
    ++pools;
  }
  return ratings;
}

}  // namespace ludex::statistics
