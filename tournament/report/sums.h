#pragma once

#include <set>

#include "tournament/report/report.h"

// The running sums from which a report is made.
namespace ludex::report {

// Comparisons, with the wins, draws and losses behind them.
struct Meetings {
  explicit Meetings(const std::vector<std::size_t>& agents);

  void add_round(const std::vector<std::vector<statistics::Placing>>& matches);

  statistics::Comparisons comparisons;
  std::vector<Counts> counts;  // for each agent and then each opponent
};

// Of one pairing's matches, which must come in order.
class PairingSums {
 public:
  struct OfAgent {
    statistics::Tally goal;
    MeasureSums outcomes{standings_measures()};
    MeasureSums costs{cost_measures()};
  };

  explicit PairingSums(const tournament::Pairing& pairing);

  void add(const tournament::MatchResult& match);
  void end_round();

  [[nodiscard]] const std::vector<std::size_t>& agents() const { return meetings.comparisons.agents(); }
  // Whether every round was the same as the first.
  [[nodiscard]] bool only_repeats() const;

  std::uint64_t matches = 0;
  std::vector<OfAgent> of_agent;
  Meetings meetings;

  // Of the matches that were played to their end.
  std::uint64_t ended = 0;
  std::vector<statistics::Tally> seat_shares;
  statistics::Tally first_mover_share;
  statistics::Tally draws;
  MeasureSums measures{game_measures()};

 private:
  void add_agents_round();
  void add_design_round();

  std::size_t round_size_;
  std::vector<tournament::MatchResult> round_;
  std::set<std::string> distinct_;  // no more than one round's worth and one
};

}  // namespace ludex::report
