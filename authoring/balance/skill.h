#pragma once

#include "authoring/balance/seats.h"
#include "tournament/assembly.h"

namespace ludex::balance {

// The agent beside a weaker one.
struct Handicap {
  std::string opponent;
  std::uint64_t matches = 0;
  // In a contest the agent has one seat, and the weaker one all the others.
  std::optional<Estimate> score = {};
  std::optional<Estimate> upsets = {};  // the share of matches in which it ends below their mean
  // Otherwise the weaker one plays by itself.
  std::optional<Estimate> goal = {};
};

struct SkillAndLuck {
  static constexpr int times_less_thought = 8;

  // Random play, and then the agent with less thought.
  std::vector<Handicap> handicaps;
  // The correlation of the goals with those of random play on the same deals, which is the share of their
  // variance that the deal decides whoever plays. Nothing without chance or set-ups.
  std::optional<Estimate> luck;
};

class SkillTrials {
 public:
  // Adds its matches to an assembly that has only the game. `goals` are those of self-play on the same deals,
  // and must outlive this.
  SkillTrials(tournament::Assembly& assembly, const tournament::ReadyAgent& agent, const GoalsByMatch& goals,
              bool is_contest);

  void add(const tournament::MatchResult& match);
  [[nodiscard]] SkillAndLuck result() const;

 private:
  struct Round {
    double score = 0;
    double upsets = 0;
    std::size_t matches = 0;
  };
  struct Opposition {
    std::string name;
    std::map<std::uint64_t, Round> rounds = {};
  };

  [[nodiscard]] std::optional<Estimate> luck() const;

  const GoalsByMatch& goals_;
  bool is_contest_;
  std::size_t seats_;
  std::vector<Opposition> oppositions_;  // by pairing
  GoalsByMatch random_goals_;
};

}  // namespace ludex::balance
