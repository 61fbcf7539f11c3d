#pragma once

#include "base/statistics/ranks.h"
#include "tournament/report/drawing.h"
#include "tournament/report/report.h"

namespace ludex::report {

// How the agents compare when each game counts once. Within a game they are ranked by their ratings, which
// allow for the opponents that each had. It takes two games and two agents, or else its tables have no rows.
class Ranking {
 public:
  // The report must outlive it.
  explicit Ranking(const Report& report);

  // Which games and agents it covers.
  [[nodiscard]] std::string scope() const;

  [[nodiscard]] ReportTable scores_table(std::size_t most_columns) const;
  [[nodiscard]] ReportTable ranks_table() const;
  [[nodiscard]] ReportTable friedman_table() const;
  [[nodiscard]] ReportTable comparisons_table() const;
  [[nodiscard]] Drawing diagram() const;

 private:
  [[nodiscard]] const std::string& name_at(std::size_t place) const {
    return report_.plan.agents[agents_[place]].name;
  }

  const Report& report_;
  std::vector<std::size_t> games_;
  std::vector<std::size_t> agents_;  // the test numbers them by their places here
  std::vector<std::size_t> best_first_;
  std::optional<statistics::FriedmanTest> test_;
};

}  // namespace ludex::report
