#include <fmt/format.h>
#include <gmock/gmock.h>

#include <filesystem>

#include "authoring/test/test_match.h"
#include "tests/app/run_command.h"
#include "tests/support/files.h"
#include "tests/support/games.h"

namespace ludex::test {
namespace {

using testing::HasSubstr;

constexpr std::string_view auction_game = R"(param purse : 1..9 = 3
role(ann)  role(bob)
var coins(role) : 0..purse = purse
var prize : 1..2
var won(role)
phase shuffling by random { legal(shuffle)  shuffle :: goto(turning) }
phase turning by random { legal(turn_up(1..2))  turn_up(N) :: prize := N & goto(bidding) }
phase bidding by all {
  legal(bid(N)) :- N in 0..coins(mover)
  legal(cheat)
  bid(N) :: coins(mover) -= N & goto(shuffling)
  bid(N) :: does(_, bid(Less)) & Less < N ==> won(mover)
  cheat :: coins(mover) += 9
}
terminal :- won(_)
goal(P, 100) :- won(P)
goal(P, 0) :- role(P) & ~won(P)
)";

Outcome test_auction(const std::string& lines, std::vector<std::string> options = {}) {
  TemporaryFolder folder;
  options.insert(
      options.begin(),
      {"test", folder.write("game.gdl", fmt::format("{}test \"it\" {{ {} }}", auction_game, lines))});
  return run(options);
}

TEST(RuleTests, PlayChanceAndSimultaneousMovesOnBothEngines) {
  for (const char* lines :
       {"play shuffle, turn_up(2), bid(1) & bid(3) expect terminal & won(bob) & prize = 2",
        "play turn_up(_), bid(0) & bid(0), turn_up(2) expect ~terminal expect does(random, turn_up(2))",
        "given coins(_) = 1 & coins(bob) := 2 & phase = bidding expect ~legal(ann, bid(2)) & legal(bob, "
        "bid(2))",
        "given purse = 7 & won({ann, bob}) given ~won(ann) expect goal(bob, 100) & goal(ann, 0) & coins(ann) "
        "= 7"}) {
    const Outcome outcome = test_auction(lines, {"--json"});
    EXPECT_EQ(outcome.status, 0) << outcome.out << outcome.err;
    EXPECT_EQ(outcome.json()["passed"], 1);
    EXPECT_EQ(outcome.json()["failed"], 0);
    EXPECT_EQ(outcome.json()["tests"][0]["engines"], (Json{"relational", "circuit"}));
  }
}

TEST(RuleTests, AStepAndItsAutomaticStepsAreJudgedAsOne) {
  const std::vector<std::pair<std::string, bool>> cases = {
      {"sees(b, told(1)) & ~sees(a, told(1))", true},
      {"~sees(a, told(1)) & sees(b, told(1))", true},
      {"secret = 1 & ~sees(b, told(1))", false},
      {"count{sees(b, told(_))} = 0", false},
      {"does(a, peek) & sees(b, told(1)) & n = 0 & next(n(2))", true},
      {"~sees(b, told(_))", false},
      {"next(hand(a, x)) & next(x in hand(a)) & sees(a, hand(a, x))", true},
      {"~next(hand(a, y)) & ~sees(a, y in hand(a)) & ~sees(b, hand(a, x))", true},
      {"~next(hand(a, x))", false},
      {"~next(x in hand(a))", false},
      {"~sees(a, hand(a, _))", false}};
  TemporaryFolder folder;
  for (const auto& [condition, holds] : cases) {
    const std::string file = folder.write("game.gdl", R"(role(a)  role(b)
      var hand(role) : bag(2) of {x, y}  var n : 0..2 = 0  var secret : 0..1 = 1  show hand(P) to P
      phase p by a { legal(peek)  peek :: n += 1 then sees(b, told(secret)) & push(hand(a), x) then n += 1 }
      terminal :- n = 2  goal({a, b}, 50)
      test "it" { play peek  expect )" + condition + " }");
    const Outcome outcome = run({"test", file, "--engine", "relational"});
    EXPECT_THAT(outcome.out + outcome.err, HasSubstr(holds ? "1 passed, 0 failed" : "does not hold"))
        << condition;
  }
}

TEST(RuleTests, AFailureIsExplainedAtItsPlace) {
  const std::vector<std::pair<std::string, std::vector<std::string>>> cases = {
      {"play turn_up(1), bid(1) & bid(1) expect terminal",
       {"game.gdl:18:53: error: terminal does not hold after the moves", "game.gdl:15: terminal",
        "no  won(_)"}},
      {"play turn_up(1), bid(1) & bid(4)", {"18:39: error: bid(4) is not legal for bob", "4 is not in 0..3"}},
      {"play turn_up(1), bid(1), bid(2)", {"bob moves in the same step"}},
      {"play shuffle, turn_up(1) & bid(1)", {"nobody is left to play bid(1)"}},
      {"play turn_up(1), bid(1) & bid(2), shuffle", {"the game is over", "won(bob)"}},
      {"play turn_up(1), cheat & bid(0)", {"outside its declared range", "coins(mover) += 9"}},
      {"expect does(_, shuffle)", {"none has been played"}},
      {"expect purse = 4", {"purse = 4 does not hold at the start"}},
      {"given coins(ann) = 4 expect true", {"this position cannot be: (coins ann 4) is outside the domain"}},
      {"given coins(ann) = prize expect true", {"gives nothing"}},
      {"given purse = 10 expect true", {"purse must be in 1..9"}},
      // These would hold, for the wrong reason.
      {"expect ~legal(cheet)", {"did you mean cheat?"}},
      {"expect ~legal(bid)", {"bid has 1 argument"}},
      {"expect ~won", {"is never defined"}}};
  for (const auto& [lines, parts] : cases) {
    const Outcome outcome = test_auction(lines);
    EXPECT_EQ(outcome.status, 1) << lines;
    EXPECT_THAT(outcome.out, testing::EndsWith("0 passed, 1 failed\n"));
    for (const std::string& part : parts) EXPECT_THAT(outcome.out, HasSubstr(part));
  }
}

TEST(RuleTests, OneFailureDoesNotStopTheOthers) {
  const std::string lines = "expect terminal } test \"the other\" { expect ~terminal";
  const Json report = test_auction(lines, {"--json", "--engine", "relational"}).json();
  EXPECT_EQ(report["passed"], 1);
  EXPECT_EQ(report["failed"], 1);
  EXPECT_EQ(report["tests"][0]["because"][0]["kind"], "rule");
  EXPECT_EQ(report["tests"][1]["engines"], Json{"relational"});
  EXPECT_EQ(test_auction(lines, {"--only", "Other"}).out, "ok   the other\n1 passed, 0 failed\n");
  EXPECT_EQ(test_auction(lines, {"--only", "neither"}).status, 2);
}

TEST(RuleTests, AnEngineThatDisagreesIsFound) {
  const std::string rules = std::string(auction_game) + "test \"it\" { play turn_up(1) }";
  const auto program = gdl::load_rules({"game.gdl", rules});
  rule_tests::TestMatch match(program, {});
  ASSERT_FALSE(match.play(gdl::infix::tests_of(*program).at(0).actions.at(0)));
  EXPECT_FALSE(match.disagreement_of(*Player(program).game));
  const auto poorer = std::make_shared<gdl::Program>(*program);
  gdl::replace_initial_state(*poorer, {"", "(phase shuffling) (coins ann 1) (coins bob 3)"});
  EXPECT_THAT(match.disagreement_of(*Player(poorer).game).value_or(""),
              HasSubstr("other facts at the start"));
}

TEST(NewGame, EachKindPlaysCleanlyAndPassesItsTests) {
  TemporaryFolder folder;
  for (const std::string kind : {"board", "card", "dice"}) {
    const std::string file = folder.path(kind + "_{\"x\"}.gdl");
    EXPECT_EQ(run({"new", file.substr(0, file.size() - 4), "--kind", kind, "--json"}).json()["file"], file);
    EXPECT_THAT(run({"check", file, "--matches", "30"}).out, HasSubstr("0 errors, 0 warnings"));
    EXPECT_THAT(run({"test", file}).out, HasSubstr("2 passed, 0 failed"));
    EXPECT_THAT(run({"play", file, "random", "random"}).out, HasSubstr(kind.substr(1) + " {\"x\"}\n"));
  }
}

TEST(NewGame, NeverOverwritesAFile) {
  TemporaryFolder folder;
  folder.write("mine.gdl", "keep me");
  for (const char* name : {"mine", "mine.gdl"}) {
    const Outcome outcome = run({"new", folder.path(name)});
    EXPECT_EQ(outcome.status, 1);
    EXPECT_THAT(outcome.err, HasSubstr("mine.gdl is there already"));
  }
  EXPECT_EQ(folder.read("mine.gdl"), "keep me");
  EXPECT_EQ(run({"new", folder.path("no/such/folder")}).status, 1);
  EXPECT_EQ(run({"new", folder.path("")}).status, 2);
  EXPECT_EQ(run({"new", folder.path("other"), "--kind", "video"}).status, 2);
}

}  // namespace
}  // namespace ludex::test
