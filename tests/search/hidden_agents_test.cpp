#include <gmock/gmock.h>

#include "tests/app/analysis.h"
#include "tests/support/agents.h"
#include "tests/support/files.h"

namespace ludex::test {
namespace {

using testing::HasSubstr;

class HiddenAgents : public testing::TestWithParam<std::string> {
 protected:
  static Json analysis(const std::string& game, const std::string& steps,
                       const std::string& agent = GetParam()) {
    return analysis_after(game, steps, agent, 2000);
  }

  TemporaryFolder folder;
};

INSTANTIATE_TEST_SUITE_P(, HiddenAgents,
                         testing::Values("auto", "ismcts:exact=0", "ismcts:observers=single",
                                         "ismcts:lanes=1,mast=1", "pimc",
                                         "pimc:agent=(expectimax:depth=3),exact=0,votes=100"));

TEST_P(HiddenAgents, SwitchDoors) {
  const Json found = analysis(folder.write("monty.kif", monty_hall), "((choose 1) (hide 1)) (wait (open 3))");
  EXPECT_EQ(found["move"], "(choose 2)");
  EXPECT_NEAR(found["value"].get<double>(), 66.7, 12);
}

// The two matches differ only in the other player's card.
TEST_P(HiddenAgents, DecideAlikeWhateverIsHiddenFromThem) {
  const std::string against_low = "((deal first 2)) ((deal second 1)) (check) (bet)";
  const std::string against_high = "((deal first 2)) ((deal second 3)) (check) (bet)";
  EXPECT_EQ(analysis("kuhn_poker", against_low), analysis("kuhn_poker", against_high));
  EXPECT_EQ(analysis("kuhn_poker", against_low, "cheat")["move"], "call");
  EXPECT_EQ(analysis("kuhn_poker", against_high, "cheat")["move"], "fold");
}

TEST_P(HiddenAgents, BeatRandomPlay) {
  static const Player player = bundled("phantom_tic_tac_toe");
  const Standing standing = series(player, {GetParam(), "random"}, 20, 500);
  EXPECT_GT(standing.wins, 2 * standing.losses);
}

TEST_P(HiddenAgents, PlayGamesThatHideNothing) {
  EXPECT_EQ(analysis("tic_tac_toe", "((mark 1 1)) ((mark 2 1)) ((mark 1 2)) ((mark 2 2))")["move"],
            "(mark 1 3)");
}

TEST_P(HiddenAgents, StillAnswerWhenNoWorldFitsAndSaySo) {
  const Player player(monty_hall);
  const std::unique_ptr<Agent> agent = AgentSpec(GetParam()).create({*player.game});
  agent->observe({player.parse("(choose 1)")[0], {}, {}});
  agent->observe({player.parse("wait")[0], player.parse("(opened 1)"), {}});
  const std::vector<Move> legal = player.parse("(choose 2) (choose 3)");
  EXPECT_THAT(legal, testing::Contains(agent->choose({legal}, {{}, 100})));
  EXPECT_THAT(agent->report().note, HasSubstr("no consistent world"));
}

TEST(AutoUnderHiddenInformation, PlaysAnEquilibriumOnlyWithRoomToTrain) {
  const Player player = bundled("kuhn_poker");
  const auto note_with = [&](std::uint64_t iterations) {
    const std::unique_ptr<Agent> agent = AgentSpec("auto").create({*player.game});
    agent->observe({no_move, player.parse("(did random (deal first 2)) (did random (deal first))"), {}});
    agent->observe({no_move, player.parse("(did random (deal second))"), {}});
    agent->choose({player.parse("bet check")}, {{}, iterations});
    return agent->report().note;
  };
  EXPECT_THAT(note_with(10'000), HasSubstr("by discounted CFR"));
  EXPECT_THAT(note_with(50), HasSubstr("by ismcts"));
}

TEST(AutoUnderHiddenInformation, SearchesTheStateWhereThePerceptsTellItAll) {
  const std::string told =
      std::string(hidden_coin) + "(<= (sees guesser (coin ?a)) (does random (toss ?a ?b)))";
  const std::vector<std::string> toss = {"wait (toss heads tails)"};
  EXPECT_THAT(ask("auto", Player(told), toss, 0, {{}, 10}).note, HasSubstr("by pimc"));
  EXPECT_THAT(ask("auto", Player(hidden_coin), toss, 0, {{}, 10}).note, HasSubstr("by ismcts"));
}

TEST(Cheat, SaysWhatItIsAndNeedsTheReferee) {
  const Player player(hidden_coin);
  EXPECT_THAT(ask("cheat", player, {"wait (toss heads tails)"}, 0, {{}, 100}).note, HasSubstr("CHEATING"));
  EXPECT_EQ(series(player, {"cheat"}, 10, 100).wins, 10U);
  const std::vector<Move> legal = player.parse("wait");
  EXPECT_THROW(AgentSpec("cheat").create({*player.game})->choose({legal}, {{}, 1}), InputError);
}

TEST(Cheat, ProvesNothingWhereTheOthersSeeLess) {
  const Verdict found = ask("cheat", Player(hidden_coin), {"wait (toss heads tails)"}, 0, {{}, 100});
  EXPECT_EQ(found.value, 100);
  EXPECT_FALSE(found.solved);
  EXPECT_THAT(found.moves, testing::Each(testing::Field(&SearchReport::OfMove::proved, false)));
}

TEST(Pimc, RefusesAnAgentThatCannotPlayTheGameFaceUp) {
  EXPECT_THAT(run({"match", "kuhn_poker", "pimc:agent=alphabeta", "random"}).err,
              HasSubstr("use expectimax"));
  EXPECT_EQ(run({"match", "kuhn_poker", "pimc:agent=nobody", "random"}).status, 2);
}

TEST(BeliefsCommand, PrintsEachFactsProbability) {
  TemporaryFolder folder;
  const std::string moves = folder.write("deal.moves", "((deal first 2)) ((deal second 3))");
  const Json found = run({"beliefs", "kuhn_poker", moves, "--role", "first", "--json"}).json();
  EXPECT_EQ(found["exact"], true);
  EXPECT_EQ(found["facts"]["(card first 2)"], 1);
  EXPECT_EQ(found["facts"]["(card second 1)"], 0.5);
  EXPECT_FALSE(found["facts"].contains("(card second 2)"));
  EXPECT_THAT(run({"beliefs", "kuhn_poker", moves, "--role", "second"}).out,
              HasSubstr(" 0.500  (card first 1)\n"));
  EXPECT_EQ(run({"beliefs", "kuhn_poker", moves}).status, 2);
}

}  // namespace
}  // namespace ludex::test
