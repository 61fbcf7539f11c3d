#include <gmock/gmock.h>

#include "tests/app/run_command.h"
#include "tests/support/files.h"

namespace ludex::test {
namespace {

using testing::HasSubstr;

class StateFiles : public testing::Test {
 protected:
  Outcome replay_from(const std::string& state, const std::string& moves = "") {
    return run({"replay", game, folder.write("m.moves", moves), "--state", folder.write("start", state),
                "--engine", "relational", "--json"});
  }

  std::string refusal_of(const std::string& state) {
    const Outcome outcome = replay_from(state, "(earn)");
    EXPECT_EQ(outcome.status, 1);
    EXPECT_EQ(outcome.out, "");
    return outcome.err;
  }

  TemporaryFolder folder;
  std::string game = folder.write("purse.gdl", R"(role(ann)
    var coins : 0..9 = 0
    var wall(1..5)
    var shelf(1..2) : {bare, full} = bare
    var coupon : 1..3 = 3
    var lamp : {on, off}
    init(shelf(1, full))  init(lamp(on))
    phase play by ann { legal(earn)  earn :: coins += 1 & ~coupon }
    terminal :- coins = 3 & lamp = on & shelf(1) = full & wall(1)
    goal(ann, 100))");
};

TEST_F(StateFiles, AreRefusedAtTheLineOfAFactThatTheGameCannotHave) {
  EXPECT_THAT(refusal_of("(phase play)\n(wal 2)"),
              HasSubstr("start:2:1: error: no state of this game holds wal; did you mean wall?"));
  EXPECT_THAT(refusal_of("(phase play)\n\n(true (wall 9))"),
              HasSubstr("start:3:7: error: (wall 9) is outside the domain of 'var wall(1..5)'"));
  EXPECT_THAT(refusal_of("(phase play)\n(shelf 1 ful)"),
              HasSubstr("start:2:1: error: (shelf 1 ful) is outside"));
  EXPECT_THAT(refusal_of("(phase play)\ncoins"), HasSubstr("start:2:1: error: coins has 1 argument"));
  EXPECT_THAT(refusal_of("(phase play) (coins 1)\n(coins 2)"),
              HasSubstr("start:2:1: error: coins cannot have two values, and line 1 has (coins 1)"));
}

TEST_F(StateFiles, NeedOnePhaseOfTheGame) {
  EXPECT_THAT(refusal_of("(coins 1)"),
              HasSubstr("start:1:1: error: the state needs a phase, such as (phase play)"));
  EXPECT_THAT(refusal_of("(coins 1)\n(phase paly)"),
              testing::ContainsRegex("start:2:1: error: .*did you mean play"));
  EXPECT_THAT(refusal_of("(coins 1)\n(phase ann)"), HasSubstr("start:2:1: error: there is no phase ann"));
}

TEST_F(StateFiles, TakeStartingValuesForWhatTheRulesCannotUnset) {
  const std::vector<Json> lines =
      replay_from("(phase play) (shelf 2 full) (shelf 2 full)", "(earn)").json_lines();
  ASSERT_EQ(lines.size(), 2U);
  EXPECT_EQ(lines[0]["state"],
            Json({"(coins 0)", "(lamp on)", "(phase play)", "(shelf 1 bare)", "(shelf 2 full)"}));
  EXPECT_THAT(lines[1]["state"], testing::Contains("(coins 1)"));
}

TEST_F(StateFiles, AreCheckedAgainstKifRulesToo) {
  game = folder.write("rules.kif", ruleset("tic_tac_toe"));
  EXPECT_EQ(replay_from("\xEF\xBB\xBF; a title\r\n(TURN o)\r\n\r\n(init (marked 2 2 x))").json()["state"],
            Json({"(marked 2 2 x)", "(turn o)"}));
  EXPECT_THAT(refusal_of("(turn o)\n(markd 2 2 x)"),
              HasSubstr("start:2:1: error: no state of this game holds markd"));
  EXPECT_THAT(refusal_of("(turn o)\n(marked 2 x)"), HasSubstr("start:2:1: error: marked has 3 arguments"));
  EXPECT_THAT(refusal_of("(turn o)\n(marked 2 7 x)"),
              HasSubstr("start:2:1: error: the rules never mention 7"));
}

TEST_F(StateFiles, GiveBackAStateThatPlayReached) {
  for (const std::string name : {"pig", "reversi", "goofspiel", "leduc_poker", "backgammon", "carcassonne"}) {
    game = name;
    const std::string saved = folder.path(name);
    ASSERT_EQ(
        run({"match", name, "random", "random", "--record", saved, "--seed", "1", "--engine", "relational"})
            .status,
        0);
    const std::vector<Json> steps =
        run({"replay", name, saved + "/match-0001.moves", "--engine", "relational", "--json"}).json_lines();
    const Json& middle = steps[steps.size() / 2]["state"];
    std::string facts;
    for (const Json& fact : middle) facts += fact.get<std::string>() + "\n";
    const Outcome outcome = replay_from(facts);
    ASSERT_EQ(outcome.status, 0) << outcome.err;
    EXPECT_EQ(outcome.json()["state"], middle) << name;
  }
}

}  // namespace
}  // namespace ludex::test
