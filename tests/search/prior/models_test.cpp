#include <gmock/gmock.h>

#include <cmath>

#include "search/prior/prior.h"
#include "tests/support/agents.h"
#include "tests/support/files.h"

namespace ludex::test {
namespace {

using prior::Counts;
using testing::DoubleNear;
using testing::ElementsAre;
using testing::Pointwise;

std::shared_ptr<const Game> rules_of(const std::string& ruleset) {
  const gdl::LoadOptions options{gdl::Notation::automatic, {}, rulesets_folder() / "library", true};
  return Player(gdl::load_rules(gdl::Source::read(rulesets_folder() / (ruleset + ".gdl")), options)).game;
}

prior::Groups one_group_of_three() { return {{0, 0, 0}, 1}; }

std::vector<double> mean_of_draws(prior::ListModel& model, const Counts& seen, int size) {
  constexpr int draws = 20'000;
  Random random(1);
  std::vector<double> mean(seen.size());
  for (int draw = 0; draw < draws; ++draw) {
    const Counts list = model.draw(seen, {size, 0, 0}, random).value();
    EXPECT_EQ(prior::size_of(list), size);
    EXPECT_TRUE(std::ranges::equal(list, seen, std::greater_equal()));
    for (std::size_t item = 0; item < list.size(); ++item) mean[item] += list[item] / double{draws};
  }
  return mean;
}

TEST(ListSpace, FindsThatMagicHasTwentyLandsAndFortyOthers) {
  const auto game = rules_of("magic");
  const prior::ListSpace space(game->traits(), 1, {});
  EXPECT_TRUE(space.has_fixed_totals());
  EXPECT_THAT(space.groups().totals(space.example()), ElementsAre(40, 20));
  for (std::size_t item = 0; item < space.items().size(); ++item)
    EXPECT_EQ(space.groups().of_item[item],
              game->terms().text(space.items()[item]).starts_with('l') ? 1U : 0U);
}

TEST(ListSpace, FindsThatStrategoHasOneFlagAndSevenOthers) {
  const auto game = rules_of("stratego");
  const prior::ListSpace space(game->traits(), 0, {});
  EXPECT_TRUE(space.has_fixed_totals());
  EXPECT_THAT(space.groups().totals(space.example()), ElementsAre(7, 1));
}

// The 9 lists that spend at most 4, with large ones at 2 each.
TEST(ListSampler, DrawsEveryValidListEquallyOftenWhateverItsSize) {
  const Player player(gdl::load_rules(gdl::Source("budget.gdl", R"(role(me) size({small, large})
    setup army(role, size) : 0..4
    require army(owner, small) + 2 * army(owner, large) <= 4
    var over  legal(stop)  stop :: over  terminal :- over  goal(me, 0))")));
  prior::ListSampler sampler({player.game->traits(), 0, {{0, 0}}}, nullptr);
  EXPECT_FALSE(sampler.space().has_fixed_totals());
  Random random(1);
  std::map<Counts, int> times;
  for (int draw = 0; draw < 9000; ++draw) ++times[sampler.draw(random)];
  EXPECT_EQ(times.size(), 9U);
  for (const auto& [list, count] : times) EXPECT_NEAR(count, 1000, 200);
}

TEST(UniformModel, FollowsLaplacesRuleOfSuccession) {
  const auto model = prior::uniform_model({2, 2, 2}, one_group_of_three());
  const std::vector<double> expected = {2 + 4 * 0.6, 4 * 0.2, 4 * 0.2};
  EXPECT_THAT(model->estimate({2, 0, 0}), Pointwise(DoubleNear(1e-9), expected));
  EXPECT_THAT(mean_of_draws(*model, {2, 0, 0}, 6), Pointwise(DoubleNear(0.03), expected));
}

class Models : public testing::Test {
 protected:
  Random random{1};
  prior::Prior learned = prior::prior_of({{{40, 10, 10}, 1}, {{10, 40, 10}, 1}, {{20, 20, 20}, 2}}, random);
};

TEST_F(Models, AfterOneItemTheCovarianceAddsItsColumnOverItsMean) {
  EXPECT_THAT(learned.moments.mean, ElementsAre(22.5, 22.5, 15));
  EXPECT_THAT(learned.moments.covariance[0], ElementsAre(118.75, -106.25, -12.5));
  const auto model = prior::covariance_model(learned.moments, one_group_of_three());
  const std::vector<double> expected = {22.5 + 118.75 / 22.5, 22.5 - 106.25 / 22.5, 15 - 12.5 / 22.5};
  EXPECT_THAT(model->estimate({1, 0, 0}), Pointwise(DoubleNear(1e-6), expected));
  EXPECT_THAT(mean_of_draws(*model, {1, 0, 0}, 60), Pointwise(DoubleNear(0.4), expected));
  EXPECT_THAT(model->estimate({40, 10, 10}), Pointwise(DoubleNear(1e-6), {40.0, 10.0, 10.0}));
}

TEST_F(Models, TheMixtureIsADistributionAndUpdatesByBayesRule) {
  const auto model = prior::mixture_model(learned.lists, {}, one_group_of_three());
  const Counts seen = {3, 0, 1};
  double total = 0;
  double evidence = 0;
  std::vector<double> expected(3);
  for (int first = 0; first <= 60; ++first) {
    for (int third = 0; first + third <= 60; ++third) {
      const Counts list = {first, 60 - first - third, third};
      const double probability = std::exp(model->log_odds(list));
      const double weight = probability * first * (first - 1) * (first - 2) * third;
      total += probability;
      evidence += weight;
      for (std::size_t item = 0; item < 3; ++item) expected[item] += weight * list[item];
    }
  }
  for (double& count : expected) count /= evidence;
  EXPECT_NEAR(total, 1, 1e-6);
  EXPECT_THAT(model->estimate(seen), Pointwise(DoubleNear(1e-4), expected));
  EXPECT_THAT(mean_of_draws(*model, seen, 60), Pointwise(DoubleNear(0.3), expected));
}

TEST_F(Models, NeitherRulesOutWhatItHasNeverMet) {
  const Counts surprise = {0, 0, 45};
  for (const auto& model : {prior::covariance_model(learned.moments, one_group_of_three()),
                            prior::mixture_model(learned.lists, {}, one_group_of_three())}) {
    EXPECT_GE(mean_of_draws(*model, surprise, 60)[2], 45);
  }
}

}  // namespace
}  // namespace ludex::test
