#include <gmock/gmock.h>

#include <set>

#include "tests/app/run_command.h"
#include "tests/support/files.h"

namespace ludex::test {
namespace {

using testing::AllOf;
using testing::HasSubstr;
using testing::Not;
using testing::StartsWith;
using Words = std::vector<std::string>;

// A ship sails round a ring of ports, and may go to any that it can reach and has not been to.
constexpr std::string_view voyage = R"((role ship) (role wind) (init (at a))
(lane a b) (lane b a) (lane b c) (lane c a) (port d)
(<= (reach ?x ?z) (reach ?x ?y) (reach ?y ?z))
(<= (reach ?x ?y) (lane ?x ?y))
(<= (legal ship (sail ?to)) (true (at ?from)) (reach ?from ?to) (not (true (left ?to))))
(legal wind blow)
(<= (next (at ?to)) (does ship (sail ?to)))
(<= (next (left ?p)) (true (at ?p)))
(<= (next (left ?p)) (true (left ?p)))
(<= terminal (true (left b)) (true (left c)))
(<= (goal ship 100) (true (at a)))
(goal wind 0))";

constexpr std::string_view bank = R"(role(ann) role(bob)
rival(ann) = bob  rival(bob) = ann
var turn : role = ann
var pot : 0..5 = 0
var saved(role) : 0..20 = 0
phase choose by turn {
  legal(add(1..3)) :- pot < 4
  legal(keep) :- pot > 0
  add(N) :: pot += N
  keep :: saved(turn) += pot & end_turn
}
end_turn :: turn := rival(turn) & pot := 0
terminal :- count{P : saved(P) > 0} >= 2
goal(P, 50) :- role(P))";

class Why : public testing::Test {
 protected:
  Outcome ask(const std::string& game, std::string_view moves, const std::string& fact,
              const Words& options = {}) {
    Words arguments = {"why", game, folder.write("match.moves", moves), fact};
    arguments.insert(arguments.end(), options.begin(), options.end());
    return run(arguments);
  }

  TemporaryFolder folder;
  std::string kif = folder.write("voyage.kif", voyage);
  std::string gdl = folder.write("bank.gdl", bank);
};

TEST_F(Why, ShowsADerivationWithLinesAndValues) {
  EXPECT_EQ(ask(kif, "", "(legal ship (sail b))").out, R"((legal ship (sail b)) holds at the start
  voyage.kif:5: (legal ship (sail ?to))  with ?to = b, ?from = a
    yes (true (at ?from))  -- (at a) is in the state
    yes (reach ?from ?to)  -- (reach a b) holds
      voyage.kif:4: (reach ?x ?y)  with ?x = a, ?y = b
        yes (lane ?x ?y)  -- (lane a b) holds, by the fact on line 2
    yes (not (true (left ?to)))  -- (left b) is not in the state
)");
}

// Returns how many facts the tree rests on.
int expect_well_founded(const Json& node, std::set<std::string> above) {
  if (node.contains("atom")) {
    EXPECT_TRUE(above.insert(node.at("atom")).second) << node.at("atom");
  }
  int facts = node.value("remark", "").find("by the fact") != std::string::npos ? 1 : 0;
  for (const Json& child : node.at("because")) facts += expect_well_founded(child, above);
  return facts;
}

TEST_F(Why, ADerivationIsNeverCircular) {
  for (const char* fact : {"(reach a a)", "(reach c c)", "(reach c b)", "(reach a c)"}) {
    const Json answer = ask(kif, "", fact, {"--json"}).json().at("answers").at(0);
    EXPECT_GE(expect_well_founded(answer, {}), 2) << fact;
  }
}

TEST_F(Why, NamesTheConditionThatFailedInEachRule) {
  const Json report = ask(kif, "", "(reach a d)", {"--json"}).json();
  EXPECT_EQ(report.at("holds"), false);
  const Json& rules = report.at("answers").at(0).at("because");
  ASSERT_EQ(rules.size(), 2);
  EXPECT_EQ(rules[0].at("line"), 3);
  EXPECT_EQ(rules[0].at("because").back().at("text"), "(reach ?y ?z)");
  EXPECT_EQ(rules[1].at("values"), Json({{"?x", "a"}, {"?y", "d"}}));
  EXPECT_EQ(rules[1].at("because").back().at("atom"), "(lane a d)");
  EXPECT_EQ(rules[1].at("because").back().at("holds"), false);
}

TEST_F(Why, ABareMoveIsForTheRoleWithAChoice) {
  EXPECT_THAT(ask(kif, "((sail b) blow)", "Sail(A)").out,
              AllOf(StartsWith("(sail a) is not legal for ship after 1 step\n"), Not(HasSubstr("wind")),
                    HasSubstr("no  (not (true (left ?to)))  -- (left a) is in the state")));
  EXPECT_THAT(ask(kif, "", "blow").out, StartsWith("blow is legal for wind"));
  EXPECT_THAT(ask(kif, "", "blow", {"--role", "SHIP"}).out, StartsWith("blow is not legal for ship"));
}

TEST_F(Why, AFluentIsTracedToTheStepThatChangedIt) {
  const std::string moves = "((sail b) blow) ((sail c) blow)";
  const auto answer = [&](const char* fact) {
    return ask(kif, moves, fact, {"--json"}).json().at("answers").at(0);
  };
  EXPECT_EQ(answer("(left a)").at("step"), 1);
  EXPECT_EQ(answer("(left a)").at("because").at(0).at("line"), 8);
  EXPECT_THAT(answer("(true (at a))").value("summary", ""), HasSubstr("it was removed in step 1"));
  EXPECT_THAT(answer("(at d)").value("summary", ""), HasSubstr("it never was"));
  EXPECT_EQ(answer("at(_)").at("atom"), "(true (at c))");
  EXPECT_THAT(run({"why", kif, "(at a)"}).out, HasSubstr("voyage.kif:1: (init (at a))"));
}

TEST_F(Why, ExplainsAMatchThatEndsInAFault) {
  const Outcome outcome = ask(kif, "((sail c) blow) ((sail b) blow) ((sail b) blow)", "(goal ship ?v)");
  EXPECT_EQ(outcome.status, 0);
  EXPECT_THAT(outcome.err, HasSubstr("ship has no goal"));
  EXPECT_THAT(outcome.out, HasSubstr("(at a) is not in the state, which has (at b)"));
}

TEST_F(Why, StartsFromAnotherState) {
  EXPECT_THAT(ask(kif, "", "terminal", {"--state", folder.write("state", "(left b) (left c)")}).out,
              StartsWith("terminal holds at the start"));
}

TEST_F(Why, BadInputGetsItsCause) {
  const std::vector<std::pair<std::string, std::string>> cases = {
      {"termnal", "did you mean terminal?"},
      {"(goal shipp 100)", "did you mean ship?"},
      {"lane(a, b, c)", "takes 2 arguments, not 3"},
      {"lane(a b)", "FACT:1:8: error: expected , or )"},
      {"(lane a b", "never closed"},
      {"", "expected a name"},
      {"(next (at b))", "depends on the moves"}};
  for (const auto& [fact, cause] : cases) {
    const Outcome outcome = ask(kif, "", fact);
    EXPECT_EQ(outcome.status, 1) << fact;
    EXPECT_THAT(outcome.err, HasSubstr(cause));
  }
  EXPECT_THAT(ask(kif, "((sail d) blow)", "terminal").err, HasSubstr("is not a legal move"));
  EXPECT_THAT(ask(kif, "", "blow", {"--role", "wnd"}).err, HasSubstr("did you mean wind?"));
  EXPECT_EQ(run({"why", kif}).status, 2);
}

TEST_F(Why, AVariableIsTracedToItsEffect) {
  const std::string moves = "((add 2)) ((add 1)) (keep)";
  EXPECT_THAT(
      ask(gdl, moves, "saved(ann)").out,
      AllOf(StartsWith("saved(ann, 3) is true after 3 steps; it became true in step 3, where ann plays keep"),
            HasSubstr("bank.gdl:10: saved(turn) += pot"), HasSubstr("0 + 3 is 3"), Not(HasSubstr("$"))));
  EXPECT_THAT(ask(gdl, moves, "turn = ann").out,
              AllOf(HasSubstr("was removed in step 3"), HasSubstr("bank.gdl:12: turn := rival(turn)"),
                    HasSubstr("ann plays keep")));
  EXPECT_THAT(ask(gdl, moves, "saved(bob)").out, HasSubstr("bank.gdl:5: var saved(role) : 0..20 = 0"));
}

TEST_F(Why, ShowsTheValuesInAComparisonOrATotal) {
  EXPECT_THAT(ask(gdl, "((add 2)) ((add 2))", "add(1)").out,
              AllOf(StartsWith("add(1) is not legal for ann"), HasSubstr("no  pot < 4  -- both are 4")));
  EXPECT_THAT(ask(gdl, "((add 2)) (keep)", "terminal").out, HasSubstr("the count is 1, from P = ann"));
}

TEST_F(Why, JsonHasKifWhateverTheSyntax) {
  EXPECT_EQ(ask(gdl, "", "legal(add(2))", {"--json"}).json().at("answers").at(0).at("atom"),
            "(legal ann (add 2))");
}

TEST_F(Why, ExplainsABrokenRange) {
  EXPECT_THAT(ask(gdl, "((add 3)) ((add 3))", "fault").out,
              AllOf(HasSubstr("bank.gdl:9: pot += N"), HasSubstr("3 + 3 is 6")));
}

TEST_F(Why, AFaultOfTheLastStateIsTracedToTheMissingGoal) {
  EXPECT_THAT(ask(kif, "((sail c) blow) ((sail b) blow) ((sail b) blow)", "fault").out,
              AllOf(StartsWith("fault holds after 3 steps: ship has no goal"),
                    HasSubstr("voyage.kif:11: (goal ship 100)")));
}

TEST_F(Why, AFaultOfTheLastStateIsTracedToTheMissingMove) {
  const std::string stuck = folder.write("stuck.gdl", R"(role(ann)  var n : 0..3 = 0
legal(up) :- n < 1
up :: n += 1
terminal :- n = 3  goal(ann, 100))");
  EXPECT_THAT(ask(stuck, "(up)", "fault").out,
              AllOf(StartsWith("fault holds after 1 step: ann has no legal move"), HasSubstr("no  n < 1")));
}

TEST_F(Why, TheConditionThatFailsIsTheSameAtEveryDepth) {
  const std::string game = folder.write("tidy.gdl", R"(role(ann)  var mess(role) : 0..9 = 0  var tidy(role)
phase playing by ann { legal(play)  play :: mess(ann) += 5 & goto(tidying) }
phase tidying by ann { legal(sweep)  sweep :: role(P) ==> mess(P) := 1 & tidy(P) }
terminal :- tidy(ann)  goal(ann, 100))");
  for (const char* depth : {"1", "2", "3"}) {
    EXPECT_THAT(ask(game, "(play)", "mess(ann) = 1", {"--depth", depth}).out,
                AllOf(HasSubstr("no  phase tidying by ann"), Not(HasSubstr("no  role(P)"))));
  }
}

TEST_F(Why, AConditionIsToldWholeThoughOnlyAPartOfItFails) {
  const std::string game = folder.write("parts.gdl", R"(param size = 3  role(ann)  role(bob)
var turn : role = ann  var held(role) : 0..9
spot(1..size)
phase play by turn { legal(go(N)) :- spot(N)  legal(show) :- held(mover) + 1 > 2  go(_) :: held(turn) := 1 }
terminal :- held(ann) = 1  goal(P, 100) :- role(P))");
  EXPECT_THAT(ask(game, "", "go(4)").out, HasSubstr("no  4 in 1..size  --"));
  EXPECT_THAT(ask(game, "", "legal(bob, go(1))").out, HasSubstr("no  turn = bob  --"));
  EXPECT_THAT(ask(game, "", "show").out, HasSubstr("no  held(mover) + 1 > 2  --"));
  EXPECT_THAT(ask(game, "", "terminal").out, HasSubstr("no  held(ann) = 1  --"));
}

TEST_F(Why, NamesTheParameterThatSwitchesARuleOff) {
  const std::string game = folder.write("options.gdl", R"(param passing = 0  param bonus = 2
role(ann)  var n : 0..9 = 0
legal(up)
legal(pass) :- n < 5 & passing = 1
up :: n += 1
up :: bonus > 5 ==> lucky
var lucky
rich(N) :- N = n & bonus = passing
terminal :- n = 3 | rich(2)  goal(ann, 100))");
  EXPECT_THAT(ask(game, "", "pass").out,
              HasSubstr("  options.gdl:4: legal(pass)\n    no  passing = 1  -- passing is 0\n"));
  EXPECT_THAT(ask(game, "", "pass", {"--set", "passing=1"}).out, StartsWith("pass is legal"));
  EXPECT_THAT(ask(game, "(up)", "lucky").out, HasSubstr("no  bonus > 5  -- bonus is 2"));
  EXPECT_THAT(ask(game, "", "terminal").out, HasSubstr("-- bonus is 2 and passing is 0"));
  EXPECT_THAT(ask(game, "", "up").out, Not(HasSubstr("passing")));
}

}  // namespace
}  // namespace ludex::test
