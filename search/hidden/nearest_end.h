#pragma once

#include <span>
#include <vector>

#include "search/hidden/information_tree.h"

namespace ludex::hidden {

// Tells apart moves at the root that are worth the same, by how soon the game ends after them. Otherwise a
// role that cannot lose might never get round to winning.
class NearestEnd {
 public:
  void count(std::size_t arm, std::size_t steps);
  // Of the arms that tie with the one of the highest value, leaves the nearest highest by a hair. A role that
  // gets nothing is in no hurry.
  void break_ties(const InformationTree::Node& root, std::span<double> values) const;

 private:
  struct Lengths {
    double games = 0;
    double steps = 0;
  };

  [[nodiscard]] double mean_steps(std::size_t arm) const;

  std::vector<Lengths> lengths_;  // for each arm
};

}  // namespace ludex::hidden
