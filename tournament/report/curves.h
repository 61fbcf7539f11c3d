#pragma once

#include "tournament/report/report.h"

namespace ludex::report {

// How the agents of one grid did, along one of its keys.
struct Curve {
  struct Point {
    std::size_t value = 0;  // an index into `values`
    Estimate result;
  };
  // For one choice of the grid's other keys.
  struct Series {
    std::string label;
    std::vector<Point> points;
  };

  std::string family;
  std::string key;
  std::vector<std::string> values;
  std::vector<double> numbers;  // if every value is one; they are then in rising order
  // If not the score against other agents, it is the goal, also from 0 to 1.
  bool shows_score = true;
  std::vector<Series> series;
};

std::vector<Curve> curves_of(const tournament::Plan& plan, const Results& results);

}  // namespace ludex::report
