#pragma once

#include "tournament/report/report.h"

namespace ludex::report {

// How some result goes with the values of a key.
struct Curve {
  struct Point {
    std::size_t value = 0;  // an index into `values`
    Estimate result;
  };
  struct Series {
    std::string label;
    std::vector<Point> points;
  };

  std::string title;
  std::string key;
  std::string measure;
  std::optional<double> level = {};  // to compare the results with
  std::vector<std::string> values = {};
  std::vector<double> numbers = {};  // if every value is one; they are then in rising order
  bool is_logarithmic = false;       // even over a small span
  std::vector<Series> series = {};

  // Sorts them if they are all numbers or times.
  void set_values(std::vector<std::string> texts);
  [[nodiscard]] std::size_t place_of(const std::string& value) const;
};

// A time is in seconds.
std::optional<double> number_in(const std::string& text);

// How the agents of each grid did along each of its keys, with a series for each choice of the others.
std::vector<Curve> curves_of(const tournament::Plan& plan, const Results& results);

}  // namespace ludex::report
