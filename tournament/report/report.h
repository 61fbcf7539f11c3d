#pragma once

#include <optional>
#include <string>
#include <vector>

#include "base/statistics/ratings.h"
#include "tournament/report/measures.h"
#include "tournament/store/store.h"

// What a tournament's matches show. Scores and rates lie from 0 to 1, and agents are numbered as in the plan.
namespace ludex::report {

using statistics::Estimate;

struct Counts {
  std::uint64_t wins = 0;
  std::uint64_t draws = 0;
  std::uint64_t losses = 0;

  Counts& operator+=(const Counts& more);
};

struct AgentResults {
  std::size_t agent = 0;
  std::optional<Estimate> goal;
  std::optional<Estimate> score;  // against other agents
  std::optional<statistics::Rating> rating;
  MeasureSums outcomes{standings_measures()};
  MeasureSums costs{cost_measures()};
};

struct HeadToHead {
  std::size_t agent = 0;
  std::size_t opponent = 0;
  Counts counts;
  Estimate score;
};

// Agents that differ in the size of their budget alone.
struct Scaling {
  struct Rung {
    std::size_t agent = 0;
    double budget = 0;  // in iterations or seconds
    std::string text;
  };

  std::string name;
  std::string key;               // iterations, time or clock
  std::vector<Rung> rungs = {};  // from the smallest
  std::optional<Estimate> elo_per_doubling = {};
};

// Of one game, or of all together.
struct Results {
  std::uint64_t matches = 0;
  std::vector<AgentResults> standings;  // in the order of the plan
  std::vector<HeadToHead> pairs;        // both ways round
  std::vector<Scaling> scalings;

  // Null if it did not play.
  [[nodiscard]] const AgentResults* standing_of(std::size_t agent) const;
  [[nodiscard]] std::vector<const AgentResults*> best_first() const;
  [[nodiscard]] const HeadToHead* find(std::size_t agent, std::size_t opponent) const;
  [[nodiscard]] bool has_several_pools() const;
};

struct Skill {
  std::size_t best = 0;
  std::size_t worst = 0;
  Estimate elo;  // of the one over the other
};

// What the matches that were played to their end say of the game itself.
struct Design {
  // Shares of the wins, in which a draw is split. Empty in a game for one.
  std::vector<Estimate> seats;
  std::optional<Estimate> first_mover;
  std::optional<Estimate> draws;
  MeasureSums measures{game_measures()};
  std::optional<Skill> skill;
};

struct GameReport {
  Results results;
  std::optional<Design> design;
};

struct TestReport {
  std::size_t pairing = 0;
  statistics::SequentialTest test;
};

// The matches of one game that broke off in one way.
struct Failure {
  std::size_t game = 0;
  std::optional<std::size_t> agent;  // who forfeited them; they are void if nobody did
  tournament::MatchStatus status = tournament::MatchStatus::error;
  std::uint64_t matches = 0;
  std::string first_detail;
};

// The matches that one build played on one kind of machine.
struct MachineUse {
  std::uint64_t matches = 0;
  double seconds = 0;
  std::string first;  // when those two started
  std::string last;
};

struct Report {
  tournament::Plan plan;
  Results overall;
  std::vector<GameReport> games;
  std::vector<TestReport> tests;
  std::vector<Failure> failures;
  std::uint64_t missing = 0;          // planned, and still to be played
  std::uint64_t set_aside = 0;        // stored but not counted here, those of other builds included
  tournament::MatchesByBuild builds;  // of the matches that count
  tournament::MatchesByBuild other_builds;
  std::map<std::pair<std::string, std::string>, MachineUse> machines;  // by build and description
  std::vector<std::string> notes;
  ReportTable luck;  // if the caller has asked topics/luck.h for it
};

// Reads each match once, in memory that does not grow with their number. `anchor` is the agent rated 0.
Report make_report(const tournament::Store& store, std::optional<std::size_t> anchor = std::nullopt);

}  // namespace ludex::report
