#pragma once

#include <cstddef>
#include <span>
#include <vector>

#include "base/statistics/estimate.h"

namespace ludex::statistics {

// The goals of one match, and whose they are. Agents are numbered within their group, and may have several
// seats.
struct Placing {
  std::size_t agent = 0;
  int goal = 0;
};

// 1 if `agent` has a higher goal than `opponent`, a half if the same, and otherwise 0, averaged over their
// seats.
double score_against(std::span<const Placing> match, std::size_t agent, std::size_t opponent);

// How the agents of one group did against each other, over rounds in each match of which they all take part.
// Its size does not depend on the number of rounds.
class Comparisons {
 public:
  // Each agent's number in the whole tournament.
  explicit Comparisons(std::vector<std::size_t> agents);

  void add_round(std::span<const std::vector<Placing>> matches);

  [[nodiscard]] const std::vector<std::size_t>& agents() const { return agents_; }
  [[nodiscard]] std::size_t size() const { return agents_.size(); }
  [[nodiscard]] const Tally& score(std::size_t agent, std::size_t opponent) const {
    return scores_[agent * size() + opponent];
  }
  // Averaged over its opponents.
  [[nodiscard]] const Tally& score(std::size_t agent) const { return score(agent, agent); }
  // Of two agents' points, summed over all rounds and opponents. It needs at least two rounds.
  [[nodiscard]] double covariance(std::size_t first, std::size_t second) const;

 private:
  std::vector<std::size_t> agents_;
  std::vector<Tally> scores_;
  std::vector<double> point_products_;
  std::vector<double> points_by_matches_;
  double matches_squared_ = 0;
};

}  // namespace ludex::statistics
