#include <fmt/format.h>
#include <gmock/gmock.h>

#include "tests/app/run_command.h"
#include "tests/support/agents.h"

namespace ludex::test {
namespace {

// The first move sets how long the game lasts, and each has a goal of its own. The steps between are choices,
// so that a descent leaves them to the playouts.
Player race(int quick_steps, int quick_goal, int slow_goal) {
  return Player(fmt::format(R"(
    (role me) (init start) (way quick {0} {2}) (way slow {1} {3}) (step left) (step right)
    (<= (legal me ?w) (true start) (way ?w ?n ?g)) (<= (legal me ?s) (not (true start)) (step ?s))
    (<= (next (to_go ?n)) (does me ?w) (way ?w ?n ?g)) (<= (next (worth ?g)) (does me ?w) (way ?w ?n ?g))
    (<= (next (to_go ?m)) (true (to_go ?n)) ($less 0 ?n) ($subtract ?n 1 ?m)) (<= (next (worth ?g)) (true (worth ?g)))
    (<= terminal (true (to_go 0))) (<= (goal me ?g) (true (worth ?g))))",
                            quick_steps, quick_steps * 3 / 2, quick_goal, slow_goal));
}

// How often, of 8 searches, the agent takes the quick way.
int quick_choices(const std::string& agent, const Player& player) {
  const std::vector<Move> legal = player.parse("quick slow");
  const State start = player.after({});
  int count = 0;
  for (std::uint64_t seed = 0; seed < 8; ++seed)
    count += AgentSpec(agent).create({*player.game, 0, seed})->choose({legal, &start}, {{}, 128}) == legal[0]
                 ? 1
                 : 0;
  return count;
}

TEST(Discount, HastensAWinAndPutsOffALossInALongGame) {
  EXPECT_EQ(quick_choices("ismcts", race(120, 100, 100)), 8);
  EXPECT_EQ(quick_choices("ismcts", race(120, 0, 0)), 0);
  EXPECT_EQ(quick_choices("ismcts", race(120, 50, 100)), 0);
}

TEST(Discount, IsLeftOutOfShortGamesUnlessAskedFor) {
  const Player player = race(20, 0, 0);
  EXPECT_THAT(quick_choices("ismcts", player), testing::AllOf(testing::Gt(0), testing::Lt(8)));
  EXPECT_EQ(quick_choices("ismcts:discount=1", player), 0);
}

TEST(Discount, DoesNotTradePointsForSpeedUnlessAskedTo) {
  const Player player = race(120, 95, 100);
  EXPECT_EQ(quick_choices("ismcts", player), 0);
  EXPECT_EQ(quick_choices("ismcts:discount=1", player), 8);
}

TEST(Discount, LeavesTheValueAnEstimateOfTheGoal) {
  EXPECT_NEAR(ask("ismcts:discount=3", race(120, 100, 100), {}, 0, {{}, 512}).value.value_or(0), 100, 1e-3);
  EXPECT_NEAR(ask("ismcts:discount=3", race(120, 0, 0), {}, 0, {{}, 512}).value.value_or(100), 0, 5);
}

TEST(Discount, IsRefusedForOtherRewards) {
  EXPECT_THAT(run({"match", "kuhn_poker", "ismcts:discount=1,reward=score", "random"}).err,
              testing::HasSubstr("discount needs reward=goal"));
}

}  // namespace
}  // namespace ludex::test
