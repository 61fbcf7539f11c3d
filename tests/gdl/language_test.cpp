#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include "interpreter/queries/advisor.h"
#include "tests/support/files.h"
#include "tests/support/games.h"

namespace ludex::test {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;

constexpr std::string_view ending = "\nrole(solo)  terminal :- false  goal(solo, 0)\n";

std::shared_ptr<gdl::Program> load_infix(std::string_view rules, const gdl::LoadOptions& options = {}) {
  return gdl::load_rules({"game.gdl", rules}, options);
}

// Each as "line:column severity: message".
std::vector<std::string> findings(const std::string& rules) {
  const gdl::Checked checked = gdl::check_rules({"game.gdl", rules});
  std::vector<std::string> found;
  for (const gdl::Diagnostic& diagnostic : checked.diagnostics.all()) {
    const gdl::Location place = checked.source->locate(diagnostic.span);
    found.push_back(fmt::format("{}:{} {}: {}", place.line, place.column, name_of(diagnostic.severity),
                                diagnostic.message));
  }
  return found;
}

class Language : public testing::TestWithParam<Runner> {
 protected:
  static Player play(const std::string& rules) { return Player(load_infix(rules), GetParam()); }
  static Player solo(const std::string& rules) { return play(rules + std::string(ending)); }

  // The values of X for which the condition holds. The piles could change, so the circuit must work it out.
  static std::string solutions(const std::string& condition) {
    const Player game = solo(R"(
        var pile(1..4) : 0..3 = 0
        init(pile(1, 2))  init(pile(2, 2))  init(pile(3, 3))
        var owner(1..4) : {red, blue}
        init(owner(1, red))
        worth(red) = 5
        legal(wait)
        wait :: pile(N) > 0 ==> pile(N) -= 1 & ~owner(N)
        legal(is(X)) :- )" + condition);
    std::string values;
    const StateInfo position = game.machine->inspect(game.game->initial_state());
    for (const Move move : position.choices[0].moves) {
      for (const Term value : game.game->terms().arguments(move))
        values += (values.empty() ? "" : " ") + game.text({value});
    }
    return values;
  }
};
INSTANTIATE_TEST_SUITE_P(Engines, Language, testing::ValuesIn(both_engines()), name_of_runner);

TEST_P(Language, ArithmeticFollowsPrecedenceAndRoundsDown) {
  EXPECT_EQ(solutions("X = 1 + pile(1) * pile(3) - 10"), "-3");
  EXPECT_EQ(solutions("X = 10 - pile(1) - pile(3)"), "5");
  EXPECT_EQ(solutions("X = -pile(3) / pile(1)"), "-2");
  EXPECT_EQ(solutions("X = -pile(3) mod 5"), "2");
  EXPECT_EQ(solutions("X = pile(1) / pile(4)"), "");
  EXPECT_EQ(solutions("X = {min(pile(1), 1), max(pile(3), 1), abs(pile(1) - 9)}"), "1 3 7");
}

TEST_P(Language, ComparisonsRangesAndSets) {
  EXPECT_EQ(solutions("0 < pile(X) <= 2"), "1 2");
  EXPECT_EQ(solutions("X in pile(1)..pile(3) + 1"), "2 3 4");
  EXPECT_EQ(solutions("X in 1..4 & X != {2, 3}"), "1 4");
  EXPECT_EQ(solutions("pair(X, 3) = pair(pile(1), pile(3))"), "2");
  EXPECT_EQ(solutions("pile(X) = 0 | owner(X) = red & pile(X) = 2"), "1 4");
}

TEST_P(Language, Aggregates) {
  EXPECT_EQ(solutions("X = count{pile(_) > 0}"), "3");
  EXPECT_EQ(solutions("X = count{N : pile(_, N)}"), "3");
  EXPECT_EQ(solutions("X = sum{pile(N) : N in 1..4}"), "7");
  EXPECT_EQ(solutions("X = sum{1 - N : pile(_, N)}"), "-3");
  EXPECT_EQ(solutions("X = max{N : pile(N) = 2}"), "2");
  EXPECT_EQ(solutions("X = min{N : pile(N) > 5}"), "");
  EXPECT_EQ(solutions("X in 1..4 & count{N : pile(N) > pile(X)} = 1"), "1 2");
  EXPECT_EQ(solutions("X = count{N : pile(N) = max{M : pile(_, M)}} + count{N : owner(N)}"), "2");
}

TEST_P(Language, NegationOwnsItsBlanksAndInParenthesesItsVariables) {
  EXPECT_EQ(solutions("X in 1..4 & ~owner(X)"), "2 3 4");
  EXPECT_EQ(solutions("X in 0..3 & not pile(_, X)"), "1");
  EXPECT_EQ(solutions("X in 1..4 & ~(pile(N) > pile(X))"), "3");
  EXPECT_EQ(solutions("X in 1..4 & ~pile(X, 2..3)"), "4");
}

TEST_P(Language, ATermWithNoValueFailsItsCondition) {
  EXPECT_EQ(solutions("X in 1..4 & owner(X) != blue"), "1");
  EXPECT_EQ(solutions("X in 1..4 & ~(owner(X) = blue)"), "1 2 3 4");
  EXPECT_EQ(solutions("X = worth(owner(1..4))"), "5");
}

TEST_P(Language, EffectsReadTheOldStateAndTheRestPersists) {
  const Player game = solo(R"(
      var a : 0..9 = 1  var b : 0..9 = 2  var c : 0..9 = 3
      var mark(1..3)
      init(mark(1..2))
      legal({swap, sweep})
      swap :: a := b & b := a
      sweep :: ~mark(_) & mark(2) & bump(2)
      bump(N) :: c += N)");
  EXPECT_EQ(game.facts(game.after({"swap"})), "(a 2) (b 1) (c 3) (mark 1) (mark 2)");
  EXPECT_EQ(game.facts(game.after({"sweep", "sweep"})), "(a 1) (b 2) (c 7) (mark 2)");
}

TEST_P(Language, LeavingARangeOrAssigningTwiceIsAFault) {
  const Player game = solo(
      "var n : 0..1 = 0  var seen(1..2)\n"
      "legal({up, clash, agree, stray})\n"
      "up :: n += 1\n"
      "clash :: n := 0 & n := 1\n"
      "agree :: n := 1 & n := n + 1\n"
      "stray :: seen(n + 3)");
  const auto fault_after = [&](const std::vector<std::string>& steps) {
    return thrown<RuleFault>([&] { return game.after(steps); });
  };
  EXPECT_EQ(fault_after({"up", "up"}), "line 3 makes (n 2), which is outside its declared range");
  EXPECT_EQ(fault_after({"clash"}), "n, declared on line 1, is given two different values in one step");
  EXPECT_EQ(fault_after({"stray"}), "line 6 makes (seen 3), which is outside its declared range");
  EXPECT_EQ(game.facts(game.after({"agree"})), "(n 1)");
}

TEST_P(Language, AStepInWhichNobodyActsIsAFault) {
  const Player game = solo("var turn : role = solo  phase play by turn { legal(quit)  quit :: ~turn }");
  EXPECT_THAT(thrown<RuleFault>([&] { return game.after({"quit", "-"}); }), HasSubstr("no role acts"));
}

TEST(Kif, ManyOrsGiveNoFalseWarningOfAnEarlyFilter) {
  std::string rule = "(<= (legal a ?x) (n ?x)";
  for (int value = 1; value <= 6; ++value) rule += fmt::format(" (or (n ?x) (distinct ?x {}))", value);
  EXPECT_THAT(findings("(role a) (n 1) (goal a 0) terminal " + rule + ")"), ElementsAre());
}

constexpr std::string_view auction = R"(
    role(ann)  role(bob)
    var bag({gold, lead, tin}) : 0..3 = 0
    init(bag(gold, 1))  init(bag(lead, 3))
    var lot : {gold, lead, tin}
    var offer(role) : 0..2
    var score(role) : -2..0 = 0
    phase draw by random {
      legal(draw(K)) weight bag(K)
      draw(K) :: lot := K & goto(bid)
    }
    phase bid by all {
      legal(bid(0..2))
      bid(N) :: offer(mover) := N & goto(pay)
    }
    phase pay by P : offer(P) = max{offer(Q) : role(Q)} {
      legal(pay)
      pay :: score(mover) -= offer(mover) & ~lot
    }
    hide draw(_) as draw
    show draw(_) to ann
    hide bid(_)
    show offer(_) to bob
    terminal :- phase = pay & ~lot
    goal(P) = 50 + score(P)
    advice {
      heuristic(P) = -offer(P)
      prefer(bid(N)) weight 3 * N
      reply(bid(2)) :- lot = gold & mover = ann
      display(table(1..2))
    })";

TEST_P(Language, PhasesSayWhoActs) {
  const Player game = play(std::string(auction));
  const StateInfo start = game.machine->inspect(game.game->initial_state());
  EXPECT_EQ(game.text(start.choices[0].moves), "-");
  EXPECT_EQ(game.text(start.choices[2].moves), "(draw gold) (draw lead)");
  EXPECT_THAT(start.choices[2].weights, ElementsAre(1, 3));

  const State bids_in = game.after({"- - (draw gold)", "(bid 1) (bid 2) -"});
  EXPECT_EQ(game.legal(bids_in, 0), "-");
  EXPECT_EQ(game.legal(bids_in, 1), "pay");
  const StateInfo end =
      game.machine->inspect(game.after({"- - (draw gold)", "(bid 1) (bid 2) -", "- pay -"}));
  EXPECT_THAT(end.goals, ElementsAre(50, 48, no_goal));
  EXPECT_THAT(end.scores, ElementsAre(0, -2, std::nullopt));
}

TEST_P(Language, HideAndShowDecideThePercepts) {
  const Player game = play(std::string(auction));
  const auto percepts = [&](const std::vector<std::string>& before, const std::string& step) {
    const Successor next = game.machine->advance(game.after(before), game.parse(step), Percepts::report);
    return std::vector{game.text(next.percepts[0]), game.text(next.percepts[1])};
  };
  EXPECT_THAT(percepts({}, "- - (draw gold)"),
              ElementsAre("(did random draw) (did random (draw gold))", "(did random draw)"));
  EXPECT_THAT(percepts({"- - (draw gold)"}, "(bid 1) (bid 2) -"),
              ElementsAre("", "(offer ann 1) (offer bob 2)"));
  EXPECT_THAT(percepts({"- - (draw gold)", "(bid 1) (bid 2) -"}, "- pay -"),
              ElementsAre("(did bob pay)", "(offer ann 1) (offer bob 2)"));
}

TEST_P(Language, TurnsAlternateInPlayoutsToo) {
  const Player game = play(R"(
      role(a)  role(b)
      var turn : role = a
      var taken(1..5)
      phase play by turn {
        legal(take(N)) :- N in 1..5 & ~taken(N)
        take(N) :: taken(N)
        take(_) :: role(P) & P != turn ==> turn := P
      }
      terminal :- count{taken(_)} = 5
      goal(P) = 100 :- role(P) & P != turn
      goal(turn) = 0)");
  Random random(1);
  const PlayoutResults results = game.machine->play_out_from(game.after({"(take 2) -"}), 100, random);
  EXPECT_EQ(results.steps, 400);
  EXPECT_EQ(results.mean_goal(0, 0), 100);
}

TEST_P(Language, ReadsStanfordsOperations) {
  const Player game = solo(R"(
      control(solo).  init(at(1)).  init(in(box, hall)).
      weight(box, 2) in(key, box)
      legal(step(N)) :- at(M), plus(M, 1, N), leq(N, 3), countofall(X, in(X, Y), 2).
      step(N) :: at(M) & ahead(M, N) ==> ~at(M) & at(N) & tick
      tick :: at(M) & evaluate(times(M, 10), T) ==> time(T)
      ahead(M, N) :- true
      legal(rest) :- time(20))");
  EXPECT_EQ(game.legal(game.game->initial_state()), "(step 2)");
  const State end = game.after({"(step 2)", "(step 3)"});
  EXPECT_EQ(game.facts(end), "(at 3) (in box hall) (time 10) (time 20)");
  EXPECT_EQ(game.legal(end), "rest");
}

TEST(Advice, IsEvaluatedApartFromTheRules) {
  const auto program = load_infix(auction);
  const Player game(program);
  Advisor advisor(program);
  const State gold = game.after({"- - (draw gold)"});
  const std::vector<Move> bids = game.parse("(bid 0) (bid 1) (bid 2)");
  EXPECT_THAT(game.machine->advised_odds(gold, 0, bids), ElementsAre(0, 0, 1));
  EXPECT_THAT(game.machine->advised_odds(gold, 1, bids), ElementsAre(0, 3, 6));
  EXPECT_EQ(advisor.heuristic(gold, 0), std::nullopt);
  EXPECT_EQ(advisor.heuristic(game.after({"- - (draw gold)", "(bid 1) (bid 2) -"}), 1), -2);
  EXPECT_EQ(game.text(advisor.display()), "(table 1) (table 2)");
}

TEST(Parameters, DecideFactsAndRoles) {
  const std::string rules =
      "param n : 1..3 = 2  param twice = 2 * n  role(p(1..n))  role(extra) :- twice > 4\n"
      "legal(go(twice))  terminal :- false  goal(P, 0) :- role(P)";
  const Player two(load_infix(rules));
  EXPECT_EQ(two.text(two.game->traits().roles), "(p 1) (p 2)");
  const Player three(load_infix(rules, {gdl::Notation::automatic, {{"N", "3"}}, {}}));
  EXPECT_EQ(three.text(three.game->traits().roles), "(p 1) (p 2) (p 3) extra");
  EXPECT_EQ(three.legal(three.game->initial_state()), "(go 6)");

  const auto refusal = [&](const std::string& name, const std::string& value) {
    return thrown<UsageError>([&] {
      return load_infix(rules, {gdl::Notation::automatic, {{name, value}}, {}});
    });
  };
  EXPECT_EQ(refusal("twise", "1"), "twise is not one of this game's parameters; did you mean twice?");
  EXPECT_EQ(refusal("n", "4"), "n must be in 1..3, not 4");
  EXPECT_EQ(refusal("n", "big"), "n must be set to a whole number, not 'big'");
}

TEST(Includes, AreReadOnceAndReportedInTheirOwnFile) {
  TemporaryFolder folder;
  folder.write("moves.gdl", "param size = 2\ninclude moves\nlegal(go(1..size))");
  const std::string game = folder.write("game.gdl", "include moves\nparam size = 3" + std::string(ending));
  gdl::LoadOptions options{gdl::Notation::automatic, {}, folder.path(""), true};
  const Player player(gdl::load_rules(gdl::Source::read(game), options));
  EXPECT_EQ(player.legal(player.game->initial_state()), "(go 1) (go 2) (go 3)");

  folder.write("part.gdl", "legal(go)\nlegal(");
  const std::string broken = folder.write("broken.gdl", "include \"part.gdl\"" + std::string(ending));
  const auto refusal = [&] {
    return thrown<InputError>([&] { return gdl::load_rules(gdl::Source::read(broken), options); });
  };
  EXPECT_THAT(refusal(), HasSubstr("part.gdl:2:7: error: expected a term, but the file ends"));
  options.may_include_files = false;
  EXPECT_THAT(refusal(), HasSubstr("broken.gdl:1:9: error: these rules may not include files"));
}

TEST(InfixErrors, EverySyntaxErrorIsFoundInOneRun) {
  EXPECT_THAT(findings("legal(go\nvar n : = 0\nphase p by solo {\n  go :: n := 1 & ;\n}\np(X) :- q(X) &" +
                       std::string(") ")),
              ElementsAre("1:9 error: expected a comma or a ), but found var",
                          "2:9 error: expected a term, but found =",
                          "4:18 error: expected a condition, but found ; (for or, write |)",
                          "6:15 error: expected a condition, but found )"));
  EXPECT_THAT(findings("role(a)\nphase p by a {\n  legal(go)"),
              testing::Contains("2:1 error: this { is never closed, or the file is cut short"));
  EXPECT_THAT(findings("p(" + std::string(100'000, '(')), ElementsAre(HasSubstr("the limit is 200 levels")));
}

TEST(InfixErrors, MisspeltNamesGetASuggestion) {
  const auto finding = [](const std::string& line) {
    return findings(line +
                    "\nvar total : 0..9 = 0  ready  phase play by solo { legal(roll) }\n"
                    "roll :: finish\nfinish :: total := 1" +
                    std::string(ending));
  };
  EXPECT_THAT(finding("legal(a) :- raedy"),
              ElementsAre("1:13 warning: raedy is never defined, so it never holds; did you mean ready?"));
  EXPECT_THAT(finding("legal(a) :- totl > 1"),
              ElementsAre("1:13 error: totl is not a number; did you mean total?"));
  EXPECT_THAT(finding("roll :: totl := 1"),
              ElementsAre("1:9 error: totl is not a var with a value; did you mean total?"));
  EXPECT_THAT(finding("roll :: goto(paly)"),
              ElementsAre("1:14 error: there is no phase paly; did you mean play?"));
  EXPECT_THAT(finding("rol :: total := 2"),
              ElementsAre("1:1 warning: no move or effect matches rol; did you mean roll?"));
  EXPECT_THAT(
      finding("roll :: finsh"),
      ElementsAre(
          "1:9 warning: finsh is no operation or var, and nothing reads it as a fact; did you mean finish?"));
  EXPECT_THAT(finding("phase rest by sol {}"),
              ElementsAre("1:15 error: sol is not a role or a var; did you mean solo?"));
  EXPECT_THAT(finding("roll :: total = 2"),
              ElementsAre("1:9 error: total = 2 is not an effect; to assign, write :="));
  EXPECT_THAT(finding("legal(a(Y + 1))"), ElementsAre(HasSubstr("1:9 error: Y is unsafe")));
  EXPECT_THAT(finding("param p = q  param q = p + 1"),
              testing::Contains(HasSubstr("error: p must be a constant")));
}

TEST(InfixNames, CaseMatters) {
  const Player game(load_infix("legal(allIn)  legal(allin)" + std::string(ending)));
  EXPECT_EQ(game.legal(game.game->initial_state()), "allin allin~2");
}

}  // namespace
}  // namespace ludex::test
