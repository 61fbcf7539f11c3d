#include <gtest/gtest.h>

#include <cmath>
#include <deque>
#include <iostream>

#include "base/random.h"
#include "base/statistics/ratings.h"
#include "base/statistics/sequential_test.h"

namespace ludex::statistics {
namespace {

using Round = std::vector<std::vector<Placing>>;

// Players of known strength. With probability `luck` a round's deal decides it for one seat, so that its
// matches are far from independent; that pulls the true score towards a half.
class Simulation {
 public:
  explicit Simulation(std::uint64_t seed) : random_(seed) {}

  double uniform() { return static_cast<double>(random_.bits() >> 11U) / 0x1p53; }

  // The first agent's mean score is `score`.
  Round pair(double score, double luck = 0, double draws = 0) {
    if (uniform() < luck) return {{{0, 100}, {1, 0}}, {{0, 0}, {1, 100}}};
    const double win = (score - luck / 2) / (1 - luck) - draws / 2;
    Round round;
    for (int match = 0; match < 2; ++match) {
      const double drawn = uniform();
      const int goal = drawn < win ? 100 : drawn < win + draws ? 50 : 0;
      round.push_back({{0, goal}, {1, 100 - goal}});
    }
    return round;
  }

  // Gumbel noise on each strength makes every pair follow Bradley-Terry.
  Round table(const std::vector<double>& elos) {
    Round round(elos.size());
    for (std::vector<Placing>& match : round) {
      for (std::size_t agent = 0; agent < elos.size(); ++agent) {
        const double form = elos[agent] * std::log(10) / 400 - std::log(-std::log(uniform()));
        match.push_back({agent, static_cast<int>(form * 1e6)});
      }
    }
    return round;
  }

 private:
  Random random_;
};

Round sweep() { return {{{0, 100}, {1, 0}}, {{0, 100}, {1, 0}}}; }
Round split() { return {{{0, 100}, {1, 0}}, {{0, 0}, {1, 100}}}; }

Comparisons repeated(std::vector<std::size_t> agents, const Round& round, int times) {
  Comparisons group(std::move(agents));
  while (times-- > 0) group.add_round(round);
  return group;
}

std::vector<std::optional<Rating>> fit(std::size_t agents, const std::vector<Comparisons>& groups,
                                       std::optional<std::size_t> anchor = {}) {
  std::vector<const Comparisons*> pointers;
  for (const Comparisons& group : groups) pointers.push_back(&group);
  return fit_ratings(agents, pointers, anchor);
}

// How often intervals held the truth.
class Coverage {
 public:
  void add(const Estimate& estimate, double truth) {
    held_ += estimate.low <= truth && truth <= estimate.high ? 1 : 0;
    tried_ += 1;
  }
  void expect(const std::string& what, double most) const {
    std::cout << "coverage, " << what << ": " << held_ / tried_ << '\n';
    EXPECT_GE(held_ / tried_, 0.93) << what;
    EXPECT_LE(held_ / tried_, most) << what;
  }

 private:
  double held_ = 0;
  double tried_ = 0;
};

TEST(Intervals, CoverTheTrueScore) {
  struct Case {
    const char* name;
    int rounds;
    double score, luck, draws, most;
  };
  Simulation simulation(1);
  for (const Case& test :
       {Case{"even", 100, 0.5, 0, 0, 0.965}, Case{"drawish", 100, 0.6, 0, 0.6, 0.97},
        Case{"lucky deals", 100, 0.55, 0.7, 0, 0.97}, Case{"lopsided", 100, 0.97, 0, 0, 0.985},
        Case{"5 rounds", 5, 0.7, 0, 0, 1}, Case{"1 round", 1, 0.7, 0, 0, 1}}) {
    Coverage scores;
    Coverage ratings;
    for (int trial = 0; trial < 2000; ++trial) {
      std::vector<Comparisons> group{Comparisons({0, 1})};
      for (int round = 0; round < test.rounds; ++round)
        group[0].add_round(simulation.pair(test.score, test.luck, test.draws));
      scores.add(estimate_mean(group[0].score(0, 1)), test.score);
      ratings.add(fit(2, group, 1)[0]->elo, elo_of_score(test.score));
    }
    scores.expect(std::string(test.name) + " score", test.most);
    ratings.expect(std::string(test.name) + " Elo", test.most);
  }
}

TEST(Intervals, CoverTheMeanOfUnlikeGames) {
  Simulation simulation(2);
  Coverage coverage;
  for (int trial = 0; trial < 2000; ++trial) {
    std::vector<Tally> games;
    for (const double score : {0.1, 0.5, 0.9, 0.98}) {
      Comparisons group({0, 1});
      for (int round = 0; round < 25; ++round) group.add_round(simulation.pair(score));
      games.push_back(group.score(0, 1));
    }
    coverage.add(estimate_mean(games), 0.62);
  }
  coverage.expect("four games", 0.97);
}

TEST(Intervals, NarrowWhenPairsCancelAndWidenWhenTheyAgree) {
  const auto width = [](const Comparisons& group) {
    const Estimate score = estimate_mean(group.score(0, 1));
    EXPECT_DOUBLE_EQ(score.value, 0.5);
    return score.high - score.low;
  };
  Comparisons agreeing = repeated({0, 1}, sweep(), 50);
  for (int round = 0; round < 50; ++round) agreeing.add_round(Round(2, {{0, 0}, {1, 100}}));
  // 200 independent matches would give 0.137.
  EXPECT_NEAR(width(agreeing), 0.193, 0.002);
  EXPECT_NEAR(width(repeated({0, 1}, split(), 100)), 0.027, 0.002);
}

TEST(Intervals, AreWilsonsAfterACleanSweep) {
  const Estimate score = estimate_mean(repeated({0, 1}, sweep(), 10).score(0, 1));
  EXPECT_EQ(score.value, 1);
  EXPECT_NEAR(score.low, 0.7225, 1e-4);
  EXPECT_EQ(score.high, 1);
  EXPECT_EQ(estimate_mean(Tally()).high, 1);
}

Coverage round_robin_coverage(int rounds) {
  const std::vector<double> elos = {0, 60, 150, 200, 400};
  Simulation simulation(3);
  Coverage coverage;
  for (int trial = 0; trial < 500; ++trial) {
    std::vector<Comparisons> groups;
    for (std::size_t a = 0; a < elos.size(); ++a) {
      for (std::size_t b = a + 1; b < elos.size(); ++b) {
        groups.emplace_back(std::vector{a, b});
        for (int round = 0; round < rounds; ++round)
          groups.back().add_round(simulation.pair(score_of_elo(elos[a] - elos[b])));
      }
    }
    const auto ratings = fit(elos.size(), groups, 2);
    for (const std::size_t agent : {0, 1, 3, 4}) coverage.add(ratings[agent]->elo, elos[agent] - elos[2]);
  }
  return coverage;
}

TEST(Ratings, CoverTheTruthInARoundRobin) {
  round_robin_coverage(25).expect("five agents Elo", 0.97);
  round_robin_coverage(2).expect("five agents and 2 rounds Elo", 1);
}

TEST(Ratings, CoverTheTruthWithFourAtATable) {
  const std::vector<double> elos = {-100, -20, 20, 100};
  Simulation simulation(4);
  Coverage coverage;
  for (int trial = 0; trial < 500; ++trial) {
    std::vector<Comparisons> group{Comparisons({0, 1, 2, 3})};
    for (int round = 0; round < 50; ++round) group[0].add_round(simulation.table(elos));
    const auto ratings = fit(elos.size(), group);
    for (std::size_t agent = 0; agent < elos.size(); ++agent) coverage.add(ratings[agent]->elo, elos[agent]);
  }
  coverage.expect("four seats Elo", 0.975);
}

TEST(Ratings, LeaveAnAgentThatLostEverythingUnboundedBelow) {
  const auto ratings =
      fit(3, {repeated({1, 0}, sweep(), 50), repeated({2, 0}, sweep(), 50), repeated({1, 2}, split(), 50)});
  EXPECT_TRUE(std::isinf(ratings[0]->elo.low));
  EXPECT_LT(ratings[0]->elo.high, -400);
  EXPECT_TRUE(std::isfinite(ratings[0]->elo.value));
  EXPECT_NEAR(ratings[1]->elo.value, 0, 1e-6);
  EXPECT_LT(ratings[1]->elo.high, 20);
}

TEST(Ratings, AgreeWithTheScoresBoundAfterASweep) {
  for (const int rounds : {5, 50, 500}) {
    const Comparisons group = repeated({0, 1}, sweep(), rounds);
    EXPECT_NEAR(fit(2, {group}, 1)[0]->elo.low, elo_of_score(estimate_mean(group.score(0, 1)).low), 10);
  }
}

TEST(Ratings, StayInOrderAlongAChainOfSweeps) {
  std::vector<Comparisons> groups;
  for (std::size_t agent = 0; agent < 20; ++agent)
    groups.push_back(repeated({agent + 1, agent}, sweep(), 1000));
  const auto ratings = fit(21, groups);
  // 2000.5 points to 0.5 at the ends, and half that imagined draw between.
  EXPECT_NEAR(ratings[1]->elo.value, 400 * std::log10(4001), 0.01);
  EXPECT_NEAR(ratings[10]->elo.value - ratings[9]->elo.value, 400 * std::log10(8001), 0.01);
  EXPECT_TRUE(std::isinf(ratings[20]->elo.high));
}

TEST(Ratings, KeepPoolsThatNeverMetApart) {
  const auto ratings =
      fit(5, {repeated({0, 3}, split(), 5), repeated({1, 4}, split(), 5), Comparisons({0, 1})}, 4);
  EXPECT_EQ(ratings[0]->pool, 0);
  EXPECT_EQ(ratings[3]->pool, 0);
  EXPECT_EQ(ratings[1]->pool, 1);
  EXPECT_FALSE(ratings[2]);
  EXPECT_EQ(ratings[4]->elo.high, 0);
  EXPECT_GT(ratings[1]->elo.high, 0);
}

TEST(SequentialTest, KeepsItsErrorRates) {
  const Hypotheses hypotheses{0, 50, 0.05, 0.1};
  Simulation simulation(5);
  for (const double luck : {0.0, 0.6}) {
    for (const bool stronger : {false, true}) {
      constexpr int trials = 1000;
      int wrong = 0;
      for (int trial = 0; trial < trials; ++trial) {
        SequentialTest test(hypotheses);
        while (test.verdict() == Verdict::undecided) {
          const Round round =
              simulation.pair(score_of_elo(stronger ? hypotheses.elo1 : hypotheses.elo0), luck, 0.2);
          test.add_round((score_against(round[0], 0, 1) + score_against(round[1], 0, 1)) / 2);
        }
        wrong += (test.verdict() == Verdict::h1) != stronger ? 1 : 0;
      }
      const double rate = static_cast<double>(wrong) / trials;
      const double allowed = stronger ? hypotheses.beta : hypotheses.alpha;
      std::cout << "errors, luck " << luck << ", allowed " << allowed << ": " << rate << '\n';
      EXPECT_LT(rate, allowed + 2.5 * std::sqrt(allowed / trials));
      EXPECT_GT(rate, allowed / 3);
    }
  }
}

TEST(SequentialTest, IsNotHastyWhenEveryRoundIsTheSame) {
  for (const auto& [score, verdict, rounds] :
       {std::tuple(1.0, Verdict::h1, 53), std::tuple(0.5, Verdict::h0, 50),
        std::tuple(0.0, Verdict::h0, 50)}) {
    SequentialTest test({0, 20, 0.05, 0.05});
    for (int round = 0; round < 100; ++round) test.add_round(score);
    EXPECT_EQ(test.verdict(), verdict);
    EXPECT_EQ(test.rounds(), rounds);
  }
}

}  // namespace
}  // namespace ludex::statistics
