#pragma once

#include "base/statistics/estimate.h"
#include "interpreter/game.h"
#include "interpreter/queries/rule_queries.h"

namespace ludex::balance {

using statistics::Estimate;

// A player takes the lead when random play from the true state favours it clearly over the last leader.
struct Leads {
  static constexpr std::size_t stages = 10;

  std::uint64_t matches = 0;
  std::optional<Estimate> changes;           // in a match
  std::optional<Estimate> changes_in_score;  // if the rules keep a score during play
  // Of the matches with one winner, the share in which another player led in the second half.
  std::optional<Estimate> comebacks;
  // The share of the wins of whoever leads after each tenth of the turns, from none to nine.
  std::array<std::optional<Estimate>, stages> leader_wins;
};

class LeadTracker {
 public:
  // The machine must outlive it.
  LeadTracker(StateMachine& machine, std::uint64_t seed);

  // `turns` has the states in which a player had a choice, and then the last. After some hundred matches it
  // looks at no more.
  void add(const std::vector<State>& turns, const std::vector<int>& goals);
  [[nodiscard]] Leads result() const;

 private:
  // For each state, the seat that leads or last led.
  using Leaders = std::vector<std::optional<std::size_t>>;

  Leaders leaders_by_chances(States states, const std::vector<int>& goals);
  Leaders leaders_by_score(States states);

  StateMachine& machine_;
  std::vector<Role> seats_;
  Random random_;
  std::optional<RuleQueries> scores_;
  bool scores_during_play_ = false;
  std::vector<double> changes_;
  std::vector<double> changes_in_score_;
  statistics::Tally comebacks_;
  std::array<statistics::Tally, Leads::stages> leader_wins_;
};

}  // namespace ludex::balance
