#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include "tests/app/run_command.h"
#include "tests/support/files.h"

namespace ludex::test {
namespace {

using testing::Contains;
using testing::HasSubstr;

// Each side scores its own dragons, so the result shows which list it brought.
constexpr std::string_view armies = R"(role(east)  role(west)
unit({red_dragon, pikeman})
setup army(role, unit) : 0..4
require sum{army(owner, U) : unit(U)} = 4
pool(mixed, red_dragon, 1)  pool(mixed, pikeman, 3)
pool(wild, red_dragon, 3)  pool(wild, pikeman, 1)
var over
legal(fight)
fight :: over
terminal :- over
score(P) = army(P, red_dragon)
goal(P) = 25 * score(P)
)";

class Setups : public testing::Test {
 protected:
  Outcome replay_with(const std::string& list) {
    return run({"replay", game, folder.write("none.moves", ""), "--json", "--setup",
                "East=" + folder.write("list", list)});
  }

  TemporaryFolder folder;
  std::string game = folder.write("armies.gdl", armies);
};

// Without the lists, its initial state leads to no goal.
TEST_F(Setups, AgentsPlayWithoutKnowingTheOthersList) {
  for (const char* agent : {"auto", "pimc:agent=auto", "cheat"}) {
    const Outcome outcome =
        run({"match", game, agent, "random", "--iterations", "10", "--start-clock", "10ms"});
    EXPECT_EQ(outcome.status, 0) << outcome.err;
  }
}

TEST_F(Setups, ListsAreReadAsPeopleWriteThem) {
  for (const char* list :
       {"4 red_dragon", "2x Red Dragon\r\n2 X red-dragon # more\r\n0 pikeman",
        "My army\n\nUnit,Count\nRed Dragon,4\n", "\xEF\xBB\xBF\"Count\";\"Unit\"\n\"4\";\"RED DRAGON\"\n;\n",
        "red dragon\t4.0\nTotal\t4", "Red dragon\nred dragon x3", "Price;Unit;Qty\n9;Red Dragon;4,0",
        "red_dragon,rare,4E+00"}) {
    const Outcome outcome = replay_with(list);
    ASSERT_EQ(outcome.status, 0) << list << outcome.err;
    EXPECT_EQ(outcome.json()["state"], Json({"(army east pikeman 0)", "(army east red_dragon 4)",
                                             "(army west pikeman 3)", "(army west red_dragon 1)"}))
        << list;
  }
}

TEST_F(Setups, ABadListIsRefusedWithItsCause) {
  const auto refusal = [&](const std::string& list) {
    const Outcome outcome = replay_with(list);
    EXPECT_EQ(outcome.status, 1) << list;
    return outcome.err;
  };
  EXPECT_THAT(refusal("2 red dragon\n2 pikemen"),
              HasSubstr("list:2:1: error: this line names nothing that the game has; did you mean pikeman?"));
  EXPECT_THAT(refusal("3 pikeman"),
              testing::AllOf(HasSubstr("with 3 items in all"), HasSubstr("armies.gdl:4: require sum")));
  EXPECT_THAT(refusal("pikeman,N/A\nred dragon,4"),
              HasSubstr("list:1:1: error: this line has no whole number"));
  EXPECT_THAT(refusal("pikeman,9,4"), HasSubstr("this line has several numbers"));
  EXPECT_THAT(refusal("5 pikeman"), HasSubstr("has 5 of pikeman"));
  EXPECT_THAT(refusal("-1 pikeman"), HasSubstr("a count cannot be negative"));
  EXPECT_THAT(refusal(""), HasSubstr("this file lists nothing"));
  EXPECT_EQ(run({"perft", game, "1", "--setup", "north=wild"}).status, 2);
}

TEST_F(Setups, EachGameDrawsFromThePoolOnBothEngines) {
  for (const char* engine : {"relational", "circuit"}) {
    const Json played = run({"match", game, "random", "random", "--games", "400", "--seed", "1", "--json",
                             "--engine", engine})
                            .json();
    EXPECT_NEAR(played["agents"][0]["mean_score"].get<double>(), 2, 0.2);
    EXPECT_NEAR(played["agents"][0]["draws"].get<double>(), 200, 40);
    const Json fixed = run({"bench", game, "--seconds", "1ms", "--json", "--engine", engine, "--setup",
                            "east=wild", "--setup", "west=mixed"})
                           .json();
    EXPECT_EQ(fixed["mean_goals"], Json({75, 25}));
  }
}

TEST_F(Setups, ARecordReplaysWithTheListsThatWerePlayed) {
  const std::string list = folder.write("list", "4 red dragon");
  ASSERT_EQ(
      run({"match", game, "random", "random", "--setup", "west=" + list, "--record", folder.path("saved")})
          .status,
      0);
  const std::vector<Json> steps =
      run({"replay", game, folder.path("saved/match-0001.moves"), "--json"}).json_lines();
  EXPECT_THAT(steps.front()["state"], Contains("(army west red_dragon 4)"));
  EXPECT_EQ(steps.front()["sees"]["east"], Json({"(did west fight)"}));
  EXPECT_EQ(steps.back()["scores"]["west"], 4);
}

TEST_F(Setups, AGivenStateReplacesThem) {
  const std::string state = folder.write("state", "(army east red_dragon 2) (army west red_dragon 0) over");
  const Outcome outcome = run({"replay", game, folder.write("none.moves", ""), "--json", "--state", state});
  EXPECT_EQ(outcome.json()["scores"], Json({{"east", 2}, {"west", 0}}));
}

TEST_F(Setups, SearchersThatNeedTheStateRefuse) {
  EXPECT_THAT(run({"match", game, "mcts", "random"}).err, HasSubstr("mcts cannot play this game"));
}

}  // namespace
}  // namespace ludex::test
