#include <gmock/gmock.h>

#include "search/hidden/rollouts/policy_rollouts.h"
#include "search/hidden/rollouts/race.h"
#include "search/net/network_file.h"
#include "tests/app/analysis.h"
#include "tests/train/trained.h"

namespace ludex::test {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;

// A hidden die and an open one decide nearly all. The player adds a point or two, by any of three roads.
constexpr std::string_view mostly_luck = R"(
  role(player)
  var hidden : 0..4
  var open : 0..4
  var bonus : 0..2
  var left : 0..3
  phase first by random {
    legal(roll(N)) :- N in 0..4
    roll(N) :: hidden := N & goto(choosing)
  }
  hide roll(_)
  phase choosing by player {
    legal(take(N)) :- N in 0..2
    take(N) :: bonus := N & left := N + 1 & goto(walking)
  }
  phase walking by player {
    legal(walk)
    walk :: left -= 1
    walk :: left = 1 ==> goto(second)
  }
  phase second by random {
    legal(throw(N)) :- N in 0..4
    throw(N) :: open := N
  }
  terminal :- open(_)
  goal(player) = 12 * hidden + 12 * open + bonus
)";

Player written(std::string_view rules) {
  return Player(gdl::load_rules({"game.gdl", rules}, gdl::Notation::infix), circuit_runners().front());
}

class Rollouts : public testing::Test {
 protected:
  // An agent whose network knows nothing.
  std::string untaught(const Player& player) {
    return "rollouts:net=" + folder.write("net", net::bytes_of(Untrained(player).network));
  }

  TemporaryFolder folder;
};

TEST_F(Rollouts, TellApartMovesThatDifferFarLessThanTheWorldsDo) {
  const std::string rules = folder.write("luck.gdl", mostly_luck);
  const std::string agent = untaught(written(mostly_luck));
  const Json found = analysis_after(rules, "((roll 1))", agent, 30);
  std::map<std::string, double> values;
  for (const Json& move : found["moves"]) values[move["move"]] = move["value"];
  EXPECT_NEAR(values["(take 1)"] - values["(take 0)"], 1, 0.01);
  EXPECT_NEAR(values["(take 2)"] - values["(take 1)"], 1, 0.01);
  EXPECT_EQ(found["playouts"], 30);
}

TEST_F(Rollouts, StopOnceTheLeaderIsClear) {
  const std::string rules = folder.write("luck.gdl", mostly_luck);
  const Json found = analysis_after(rules, "((roll 1))", untaught(written(mostly_luck)), 1'000'000);
  EXPECT_EQ(found["move"], "(take 2)");
  EXPECT_LT(found["playouts"], 2000);
}

TEST_F(Rollouts, FollowThePolicyIfEachMoveCannotBeTriedOnce) {
  const std::string rules = folder.write("luck.gdl", mostly_luck);
  const Json found = analysis_after(rules, "((roll 1))", untaught(written(mostly_luck)), 2);
  EXPECT_THAT(found["note"].get<std::string>(), HasSubstr("by the policy"));
  EXPECT_EQ(found["playouts"], 0);
}

TEST_F(Rollouts, TryEveryOneOfManyMovesAndGoOnPastAFault) {
  const std::string text = R"(
    role(player)
    var secret : 0..3
    var pick : 1..40
    phase first by random {
      legal(roll(N)) :- N in 0..3
      roll(N) :: secret := N & goto(choosing)
    }
    hide roll(_)
    phase choosing by player {
      legal(take(N)) :- N in 1..40
      take(N) :: pick := N
    }
    terminal :- pick(_)
    goal(player) = secret :- pick < 40 & (pick != 7 | secret < 3)
    goal(player) = 90 :- pick = 40)";
  const Json found =
      analysis_after(folder.write("many.gdl", text), "((roll 1))", untaught(written(text)), 50'000);
  EXPECT_EQ(found["move"], "(take 40)");
  for (const Json& move : found["moves"]) EXPECT_GE(move["visits"], 16) << move;
  EXPECT_THAT(found["note"].get<std::string>(), HasSubstr("met a fault of the rules"));
}

TEST_F(Rollouts, NeedANetwork) {
  EXPECT_THAT(run({"match", "kuhn_poker", "rollouts", "random"}).err, HasSubstr("it needs net=FILE"));
}

TEST_F(Rollouts, PlayOnBothEnginesWhereOthersChooseAtOnce) {
  const std::string agent = untaught(bundled("goofspiel")) + ",draws=99";
  for (const std::string engine : {"circuit", "relational"}) {
    const Json played = run({"match", "goofspiel", agent, "random", "--games", "6", "--iterations", "300",
                             "--engine", engine, "--seed", "1", "--json"})
                            .json();
    EXPECT_EQ(played["agents"][0]["substituted"], 0) << engine;
    EXPECT_GE(played["agents"][0]["wins"], 4) << engine;
  }
}

TEST(MoveRace, OneWorldDecidesNothing) {
  hidden::MoveRace race(std::array{0.0F, -9.0F}, 0.001);
  race.add_world(std::array{-1.0F, 1.0F});
  EXPECT_EQ(race.best_move(), 0U);
  EXPECT_TRUE(race.drop_the_beaten());
}

TEST(MoveRace, ASureGainOverrulesThePolicyAtAnyTemperature) {
  hidden::MoveRace race(std::array{0.0F, -30.0F}, 0.9);
  do race.add_world(std::array{-0.2F, -0.1F});
  while (race.drop_the_beaten());
  EXPECT_EQ(race.best_move(), 1U);
}

TEST(MoveRace, ThePolicyDecidesBetweenEquals) {
  hidden::MoveRace race(std::array{-1.0F, 2.0F, 0.0F}, 0.01);
  do race.add_world(std::vector(race.contenders().size(), 0.5F));
  while (race.drop_the_beaten());
  EXPECT_EQ(race.best_move(), 1U);
}

// An untrained network values every state at 0, so only a rollout that reaches the end has a lead.
TEST(PolicyRollouts, EndAtTheHorizonAndGiveNothingForAnIllegalMove) {
  const Player player = written(R"(
    role(player)
    var laps : 0..3 = 0
    phase choosing by player {
      legal(go({left, right}))
      go(_) :: goto(rolling)
    }
    phase rolling by random {
      legal(roll({1, 2}))
      roll(_) :: laps += 1 & goto(choosing)
    }
    terminal :- laps = 3
    goal(player, 100) :- laps = 3
    goal(player, 0) :- laps < 3)");
  const Untrained made(player);
  net::NetworkEvaluator evaluator(*player.game, made.model());
  const State& start = player.game->initial_state();
  const auto lead_with = [&](hidden::PolicyRollouts::Horizon horizon, const std::string& move = "(go left)") {
    return hidden::PolicyRollouts(*player.game, player.game->traits().players()[0], evaluator, horizon)
        .play(std::array{hidden::PolicyRollouts::Start{&start, player.parse(move)[0]}}, {});
  };
  EXPECT_THAT(lead_with({.steps = 4, .draws = 9}), ElementsAre(0));
  EXPECT_THAT(lead_with({.steps = 5, .draws = 9}), ElementsAre(1));
  EXPECT_THAT(lead_with({.steps = 9, .draws = 2}), ElementsAre(0));
  EXPECT_THAT(lead_with({.steps = 9, .draws = 3}), ElementsAre(1));
  EXPECT_THAT(lead_with({.steps = 9, .draws = 9}, "(go home)"), ElementsAre(std::nullopt));
}

}  // namespace
}  // namespace ludex::test
