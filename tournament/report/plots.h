#pragma once

#include "tournament/report/curves.h"
#include "tournament/report/drawing.h"

// The kinds of figure. Each is narrow enough for one column of a paper, unless its names are long.
namespace ludex::report {

struct NamedEstimate {
  std::string name;
  Estimate estimate;
  std::size_t series = 0;
};

// A row for each, with an arrow for an infinite bound. `level` is the value to compare them with.
Drawing interval_plot(const std::string& title, const std::string& measure,
                      const std::vector<NamedEstimate>& rows, std::optional<double> level);

Drawing curve_plot(const Curve& curve);

// Of whole numbers. Empty if they are all the same.
Drawing histogram(const std::string& title, const std::string& measure, const std::vector<double>& values);

// Demšar's diagram, in which a band joins those that are no more than `difference` apart. The best is first.
Drawing rank_diagram(const std::vector<std::string>& names, const std::vector<double>& mean_ranks,
                     double difference);

}  // namespace ludex::report
