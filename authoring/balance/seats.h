#pragma once

#include <map>
#include <set>

#include "base/statistics/estimate.h"
#include "interpreter/game.h"
#include "tournament/match_result.h"

namespace ludex::balance {

using statistics::Estimate;

struct SeatBalance {
  std::string role;
  Estimate goal;                   // from 0 to 100
  std::optional<Estimate> points;  // the game's own score
  // In a contest:
  std::optional<Estimate> wins;       // a share, in which a draw is split
  std::optional<Estimate> advantage;  // its goal less the mean of the others'
  bool is_favoured = false;           // beyond what chance would give one of so many seats
};

// What the ends of the matches show.
struct Fairness {
  std::uint64_t matches = 0;
  std::uint64_t distinct_matches = 0;
  // False in a game for one, and where the goals vary but all players always share theirs.
  bool is_contest = false;
  std::vector<SeatBalance> seats;
  std::optional<Estimate> first_mover;  // its share of the wins
  std::optional<Estimate> draws;        // in which all have the same goal
  std::optional<Estimate> shared_wins;  // in which some but not all have the best
  std::vector<double> steps;            // of each match
  std::vector<double> turns;            // those steps in which a player had a choice
  std::optional<Estimate> branching;    // the moves to choose from, as a mean for each match
};

// Each seat's, by the number of the match.
using GoalsByMatch = std::map<std::uint64_t, std::vector<int>>;

class SeatCounter {
 public:
  explicit SeatCounter(const Game& game);

  void add(const tournament::MatchResult& match, std::size_t turns);

  [[nodiscard]] const GoalsByMatch& goals() const { return goals_; }
  [[nodiscard]] Fairness result() const;

 private:
  struct OfSeat {
    std::string role;
    statistics::Tally goal = {};
    statistics::Tally wins = {};
    statistics::Tally score = {};  // against the others
    std::vector<double> points = {};
  };

  std::vector<OfSeat> seats_;
  GoalsByMatch goals_;
  std::set<std::uint64_t> distinct_;
  statistics::Tally first_mover_;
  statistics::Tally draws_;
  statistics::Tally shared_wins_;
  std::vector<double> steps_;
  std::vector<double> turns_;
  std::vector<double> branching_;
};

}  // namespace ludex::balance
