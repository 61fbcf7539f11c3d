#include "base/statistics/ranks.h"

#include <gmock/gmock.h>

#include <cmath>
#include <numbers>

#include "base/random.h"
#include "base/statistics/distributions.h"
#include "base/statistics/samples.h"

// Unless a test says otherwise, its figures are those of SciPy 1.10.1.
namespace ludex::statistics {
namespace {

using testing::DoubleNear;
using testing::ElementsAre;
using testing::Pointwise;

TEST(Ranks, FriedmanAndItsComparisonsAgreeWithSciPy) {
  const FriedmanTest test = friedman_test({{12, 30, 31, 45},
                                           {20, 11, 10, 5},
                                           {54, 71, 68, 67},
                                           {28, 61, 54, 57},
                                           {82, 88, 86, 98},
                                           {36, 31, 16, 31},
                                           {61, 68, 9, 85},
                                           {83, 83, 63, 99},
                                           {75, 138, 166, 175},
                                           {50, 50, 50, 50},
                                           {40, 62, 65, 62},
                                           {19, 66, 14, 69}});
  EXPECT_THAT(test.mean_ranks, Pointwise(DoubleNear(1e-8), {3.08333333, 2.16666667, 2.875, 1.875}));
  EXPECT_NEAR(test.chi_squared, 7.9345794392523565, 1e-10);
  EXPECT_NEAR(test.p, 0.04738327844161848, 1e-10);
  EXPECT_NEAR(test.f.value(), 3.1098901098901197, 1e-10);
  EXPECT_NEAR(test.f_p.value(), 0.03954182488791507, 1e-10);
  EXPECT_NEAR(test.critical_difference, 1.3539986304310858, 1e-8);
  ASSERT_EQ(test.pairs.size(), 6);
  const RankComparison& widest = test.pairs[2];
  EXPECT_EQ(std::pair(widest.better, widest.worse), std::pair(3UL, 0UL));
  EXPECT_NEAR(widest.z, 2.2926513036220753, 1e-10);
  EXPECT_NEAR(widest.p, 0.02186808819013068, 1e-10);
  EXPECT_NEAR(widest.holm_p, 6 * 0.02186808819013068, 1e-10);
  EXPECT_NEAR(widest.nemenyi_p, 0.09969438011735132, 1e-8);
  EXPECT_NEAR(test.pairs[1].holm_p, 5 * 0.057779571123597245, 1e-10);
  EXPECT_NEAR(test.pairs[5].nemenyi_p, 0.9790710012237852, 1e-8);
}

TEST(Ranks, FriedmanIsExactForFewGames) {
  const FriedmanTest with_a_tie = friedman_test({{3, 2, 1}, {3, 1, 2}, {2, 2, 1}, {3, 2, 1}, {2, 3, 1}});
  EXPECT_NEAR(with_a_tie.p, 0.04978706836786384, 1e-10);
  EXPECT_NEAR(with_a_tie.exact_p.value(), 0.05401234567901234, 1e-12);
  // The second and third game each agree with the first by one chance in six.
  const FriedmanTest unanimous = friedman_test({{3, 2, 1}, {3, 2, 1}, {3, 2, 1}});
  EXPECT_DOUBLE_EQ(unanimous.exact_p.value(), 1.0 / 36);
  EXPECT_FALSE(unanimous.f);
  const FriedmanTest all_tied = friedman_test({{1, 1}, {2, 2}});
  EXPECT_THAT((std::vector{all_tied.p, *all_tied.exact_p, all_tied.pairs[0].holm_p,
                           all_tied.pairs[0].wilcoxon_holm_p}),
              testing::Each(1));
  EXPECT_FALSE(
      friedman_test(std::vector(3, std::vector<double>{1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12})).exact_p);
}

TEST(Ranks, NemenyisCriticalValuesAgreeWithSciPy) {
  for (const auto& [agents, value] :
       {std::pair(2UL, 1.95996398), {3, 2.34370059}, {5, 2.72777437}, {10, 3.16368358}, {50, 3.99234329}}) {
    const auto tail = [count = agents](double range) { return range_tail(range, count); };
    EXPECT_NEAR(critical_value(tail, 0.05) / std::numbers::sqrt2, value, 1e-7);
  }
}

TEST(Ranks, WilcoxonAgreesWithSciPy) {
  EXPECT_DOUBLE_EQ(
      signed_rank_p(std::vector<double>{6, 8, 14, 16, 23, 24, 28, 29, 41, -48, 49, 56, 60, -67, 75}),
      0.041259765625);
  EXPECT_DOUBLE_EQ(signed_rank_p(std::vector<double>{1, 1, -1, 2, 2, 0, 3, -2, 3, 4}), 0.078125);
  std::vector<double> many;
  for (int index = 0; index < 80; ++index) many.push_back(index * 7 % 11 - 4);
  EXPECT_NEAR(signed_rank_p(many), 0.01219151004275353, 1e-12);
}

TEST(Ranks, HolmKeepsTheOrderOfItsPValues) {
  EXPECT_THAT(holm_adjusted(std::vector{0.04, 0.01, 0.03, 0.005, 0.9}),
              Pointwise(DoubleNear(1e-12), {0.09, 0.04, 0.09, 0.025, 0.9}));
  EXPECT_THAT(holm_adjusted(std::vector{0.7, 0.6}), ElementsAre(1, 1));
}

TEST(Samples, AMeanHasStudentsInterval) {
  const Estimate mean = mean_of_sample(std::vector<double>{5, 7, 9, 9, 6}).value();
  EXPECT_NEAR(mean.low, 4.978843915841761, 1e-8);
  EXPECT_NEAR(mean.high, 9.42115608415824, 1e-8);
  EXPECT_TRUE(std::isinf(mean_of_sample(std::vector<double>{5})->high));
}

// Within each group the correlation is 0.6. Taken together, the groups' own means would make it near 1.
TEST(Samples, ACorrelationWithinGroupsHoldsTheTruth) {
  Random random(1);
  const auto noise = [&] {
    return std::sqrt(-2 * std::log(1 - random.fraction())) *
           std::cos(2 * std::numbers::pi * random.fraction());
  };
  int held = 0;
  for (int trial = 0; trial < 2000; ++trial) {
    std::vector<SamplePairs> groups(4);
    for (std::size_t pair = 0; pair < 20; ++pair) {
      const auto level = static_cast<double>(10 * (pair % 4));
      const double x = noise();
      groups[pair % 4].emplace_back(level + x, level + 0.6 * x + 0.8 * noise());
    }
    const Estimate found = correlation_within(groups).value();
    held += found.low < 0.6 && 0.6 < found.high ? 1 : 0;
  }
  EXPECT_NEAR(held, 1900, 30);
  EXPECT_FALSE(correlation_within(std::vector<SamplePairs>{{{1, 2}, {2, 4}}, {{1, 1}, {3, 2}}}));
}

// The first seat has an advantage and also buys more, and each purchase is worth 5.
TEST(Samples, ASlopeHoldsTheTruthAndIgnoresTheSeats) {
  Random random(1);
  int held = 0;
  for (int trial = 0; trial < 400; ++trial) {
    std::vector<double> goals;
    std::vector<double> counts;
    for (int match = 0; match < 100; ++match) {
      const auto first = static_cast<double>(2 + random.below(3));
      const auto second = static_cast<double>(random.below(3));
      const double goal = random.fraction() < 0.6 + 0.05 * (first - second) ? 100 : 0;
      goals.insert(goals.end(), {goal, 100 - goal});
      counts.insert(counts.end(), {first, second});
    }
    const Estimate slope = GoalRegression(goals, 2).slope_on(counts)->estimate();
    held += slope.low < 5 && 5 < slope.high ? 1 : 0;
  }
  EXPECT_GE(held, 372);
  EXPECT_LE(held, 396);
  EXPECT_FALSE(GoalRegression({100, 0, 0, 100}, 2).slope_on({1, 0, 1, 0}));
}

}  // namespace
}  // namespace ludex::statistics
