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

// How much higher `agent`'s goal is than `opponent`'s, averaged over their seats. It is at most 100 either
// way.
double lead_over(std::span<const Placing> match, std::size_t agent, std::size_t opponent);

// That lead as a share from 0 to 1. Goals are what agents play for, so a game of stakes counts by the stakes
// won, and one with the goals 100, 50 and 0 by its wins and draws.
double score_against(std::span<const Placing> match, std::size_t agent, std::size_t opponent);

// The seats with the best goal share the win equally.
double share_of_win(std::span<const int> goals, std::size_t seat);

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
