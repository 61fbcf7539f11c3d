#pragma once

#include <map>
#include <set>
#include <vector>

#include "base/random.h"

namespace ludex::tournament {

// The N-tuple bandit evolutionary algorithm (Lucas, Liu and Perez-Liebana, The N-Tuple Bandit Evolutionary
// Algorithm for Game Agent Optimisation, 2018), with every single option, every pair and the whole point as
// tuples. Unlike theirs it proposes several points before it hears of any, by counting those as tried, and it
// draws each mean towards the mean of all, so that one lucky result does not decide.
class Ntbea {
 public:
  // For each option, the index of a value.
  using Point = std::vector<std::size_t>;

  // `sizes` has the number of values of each option.
  Ntbea(std::vector<std::size_t> sizes, std::uint64_t seed);

  Point propose();
  // Of a point that was proposed, from 0 to 1.
  void learn(const Point& point, double result);

  // By the model, of those that were tried.
  [[nodiscard]] Point best() const;
  [[nodiscard]] std::size_t points_tried() const { return tried_.size(); }

 private:
  struct Arm {
    double proposals = 0;
    double results = 0;
    double total = 0;
  };
  struct Tuple {
    std::vector<std::size_t> options;
    std::map<Point, Arm> arms = {};

    [[nodiscard]] Point part_of(const Point& point) const;
  };

  Point neighbour();
  [[nodiscard]] double promise_of(const Point& point, double exploration) const;

  std::vector<std::size_t> sizes_;
  Random random_;
  std::vector<Tuple> tuples_;
  Arm all_;
  Point current_;
  std::set<Point> tried_;
};

}  // namespace ludex::tournament
