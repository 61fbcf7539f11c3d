#include <fmt/format.h>
#include <gmock/gmock.h>

#include "base/stack.h"
#include "tests/app/run_command.h"
#include "tests/support/files.h"
#include "tests/support/games.h"

namespace ludex::test {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;
using testing::IsEmpty;
using testing::StartsWith;

// The sentences given are on line 2.
std::string game_with(std::string_view sentences) {
  return fmt::format(
      "role(ann)  var n : 0..3 = 0  kind({{guard, priest}})  var hand(role) : kind = guard\n{}\n"
      "phase play by ann {{ legal(go)  go :: n := n + 1 }}  terminal :- n = 3  goal(ann, 100)",
      sentences);
}

// What `ludex check` says, but for notes, each as "line severity: message".
std::vector<std::string> check_file(const std::string& rules) {
  TemporaryFolder folder;
  const Outcome outcome = run({"check", folder.write("game.gdl", rules), "--json", "--matches", "3",
                               "--record", folder.path("saved")});
  std::vector<std::string> found;
  bool any_error = false;
  const Json report = outcome.json();
  for (const Json& entry : report.at("diagnostics")) {
    const std::string severity = entry.at("severity");
    any_error |= severity == "error";
    if (severity != "note")
      found.push_back(fmt::format("{} {}: {}", entry.at("line").get<int>(), severity,
                                  entry.at("message").get<std::string>()));
  }
  EXPECT_EQ(outcome.status, any_error ? 1 : 0) << rules;
  return found;
}

std::vector<std::string> check_line(std::string_view sentences) { return check_file(game_with(sentences)); }

TEST(Mistakes, ANumberIsNeverCutInTwo) {
  for (const char* sentence :
       {"param komi = 7.5", "half = n * 0.5", "go :: n < 1.5 ==> n := 1", "worth(a) = -2.25"})
    EXPECT_THAT(check_line(sentence), ElementsAre(StartsWith("2 error: expected a whole number, but found")));
  EXPECT_THAT(check_line("param prize = 1 000"), ElementsAre(StartsWith("2 error: 000 stands alone")));
  EXPECT_THAT(check_line("go :: n := 1,000"),
              ElementsAre(StartsWith("2 error: 000 is a number, not an effect")));
  EXPECT_THAT(check_line("terminal :- n >= 1,000"),
              ElementsAre(StartsWith("2 error: 000 is a number, not a condition")));
  EXPECT_THAT(check_line("param komi = 7. param size = 5. fits(1..5)."), IsEmpty());
}

TEST(Mistakes, SignsOfOtherLanguagesGetOurs) {
  const std::pair<const char*, const char*> cases[] = {
      {"p :- \\+ kind(a)", "write ~"},    {"p :- !kind(a)", "write ~"},
      {"p :- n \\= 1", "write !="},       {"p :- n <> 1", "write !="},
      {"p :- n =< 1", "write <="},        {"p :- n = 1 && n = 2", "write &"},
      {"p :- n = 1 || n = 2", "write |"}, {"go :: n = 1 => n := 2", "follow ==>"},
      {"p :- n = 1 ; n = 2", "write |"},  {"# a remark", "starts with %"},
      {"p([a, b])", "write {a, b}"}};
  for (const auto& [sentence, remedy] : cases)
    EXPECT_THAT(check_line(sentence), testing::Contains(HasSubstr(remedy))) << sentence;
  EXPECT_THAT(check_line("at((a, 1))"), ElementsAre("2 error: a pair needs a name, as in pair(a, 1)"));
  EXPECT_THAT(check_line("at = (1, 2, 3)"),
              ElementsAre("2 error: a tuple needs a name, as in tuple(1, 2, 3)"));
}

TEST(Mistakes, ANameOutsideADomainGetsAWarning) {
  for (const char* sentence :
       {"p :- hand(ann) = gaurd", "p :- gaurd != hand(ann)", "p :- hand(ann, gaurd)", "p :- ~hand(_, gaurd)",
        "p :- hand(ann) in {priest, gaurd}", "go :: n > 5 ==> hand(ann) := gaurd"}) {
    EXPECT_THAT(check_line(sentence),
                ElementsAre("2 warning: gaurd is outside the domain of hand; did you mean guard?"))
        << sentence;
  }
  EXPECT_THAT(check_line("p :- hand(anne) = guard"), ElementsAre(HasSubstr("did you mean ann?")));
  EXPECT_THAT(check_line("p :- phase = paly"), ElementsAre(HasSubstr("did you mean play?")));
}

TEST(Mistakes, ANameThatADomainMayHoldGetsNone) {
  EXPECT_THAT(check_line("param many = 0  kind(baron) :- many = 1  p :- hand(ann) = baron"), IsEmpty());
  EXPECT_THAT(check_line("kind(K) :- cost(K, _)  cost(king, 6)  best = king  p :- hand(ann) in {king, best}"),
              IsEmpty());
  EXPECT_THAT(check_line("var note : any  p :- note = whatever | does(hand(over))"), IsEmpty());
}

TEST(Mistakes, ABadStartIsAnErrorAtItsRule) {
  EXPECT_THAT(check_line("var owner(1..3) : kind  init(owner({1, 2}, guard))\ninit(owner({2, 3}, priest))"),
              ElementsAre("3 error: a var has one value, but the game starts with both of "
                          "(owner 2 guard) (owner 2 priest)"));
  EXPECT_THAT(check_line("var die : 1..6 = {1, 2}"), ElementsAre(StartsWith("2 error: a var has one value")));
  EXPECT_THAT(check_line("init(n(4))"),
              ElementsAre("2 error: the game starts with (n 4), which is outside its declared range"));
  for (const char* sentences : {"var m : 0..3  init(m(n))", "var m : 0..3 = n"})
    EXPECT_THAT(check_line(sentences), ElementsAre(StartsWith("2 error: init depends on true"))) << sentences;
  EXPECT_THAT(check_line("init(n(1))  init(n(1))"), IsEmpty());
}

TEST(Mistakes, AHugeInitialStateIsRefusedWithoutMakingIt) {
  for (const char* sentences : {"var huge(1..100000, 1..100000) : 0..9 = 0",
                                "side(1..10000)  var huge(side, side, 1..100) : 0..9 = 0",
                                "var huge(any, any)  init(huge(1..100000, 1..100000))"}) {
    EXPECT_THAT(check_line(sentences), ElementsAre("2 error: this gives the initial state 10000000000 facts, "
                                                   "more than the limit of 8388608"));
  }
  EXPECT_THAT(check_line("var sparse(1..100000, 1..100000) : 0..9  init(sparse(1, 1, 1))"), IsEmpty());
}

TEST(Limits, NameTheirLineOnBothEnginesAndInCheck) {
  const std::string rules = game_with("terminal :- n * 1073741823 > 1073741823");
  const auto program = gdl::load_rules({"game.gdl", rules});
  for (const Runner& runner : both_engines()) {
    const auto play = [&] {
      const Player game(program, runner);
      return game.machine->inspect(game.after({"go", "go"}));
    };
    EXPECT_THAT(thrown<LimitError>(play),
                testing::ContainsRegex("line 2: the rules compute .*, beyond the limit"));
  }
  EXPECT_THAT(check_file(rules), ElementsAre(StartsWith("2 error: after the moves")));
}

TEST(Limits, AnEndlessGameNamesTheLineOfTerminal) {
  TemporaryFolder folder;
  const std::string game = folder.write(
      "game.gdl", "role(ann)  var over  legal(wait)  wait :: ~over\nterminal :- over  goal(ann, 0)");
  for (const char* engine : {"relational", "circuit"}) {
    EXPECT_THAT(run({"match", game, "random", "--engine", engine}).err, HasSubstr("terminal, from line 2"));
    EXPECT_THAT(run({"bench", game, "--engine", engine}).err, HasSubstr("terminal, from line 2"));
  }
}

TEST(Limits, ADeepProofFitsOnAnyStack) {
  const auto program =
      gdl::load_rules({"game.gdl", game_with("deep(0) :- n = 0  deep(X) :- X in 1..6000 & deep(X - 1)\n"
                                             "legal(dive) :- deep(6000)")});
  for (const std::size_t bytes : {std::size_t{256} << 10U, std::size_t{2} << 20U, 4 * usual_stack_bytes}) {
    run_on_new_stack(bytes, [&] {
      const Player game(program);
      EXPECT_EQ(game.legal(game.game->initial_state()), "dive go") << bytes;
    });
  }
}

class StanfordsDialect : public testing::TestWithParam<Runner> {
 protected:
  static std::vector<int> goals_after(const std::string& rules, const std::string& step) {
    const Player game(gdl::load_rules({"game.gdl", rules}), GetParam());
    const auto goals = game.machine->inspect(game.after({step})).goals;
    return {goals.begin(), goals.end()};
  }

  const std::string race =
      "role(a) role(b) init(control(a)) legal(win) legal(quit)\n"
      "win :: won(a) & over  quit :: over  terminal :- over  goal(R, 100) :- won(R)\n";
};
INSTANTIATE_TEST_SUITE_P(Engines, StanfordsDialect, testing::ValuesIn(both_engines()), name_of_runner);

TEST_P(StanfordsDialect, AMissingGoalIsZero) {
  EXPECT_THAT(goals_after(race, "win -"), ElementsAre(100, 0));
  EXPECT_THAT(goals_after(race, "quit -"), ElementsAre(0, 0));
  // The rules themselves don't see that 0.
  EXPECT_THAT(goals_after(race + "goal(b, 30) :- goal(a, _)", "win -"), ElementsAre(100, 30));
  EXPECT_THAT(goals_after(race + "goal(b, 30) :- goal(a, _)", "quit -"), ElementsAre(0, 0));
}

TEST_P(StanfordsDialect, ElsewhereAMissingGoalIsAFault) {
  const std::string classic =
      "role(a) legal(a, quit) next(over) :- does(a, quit) terminal :- true(over) goal(a, 9) :- true(won)";
  EXPECT_THAT(thrown<RuleFault>([&] { return goals_after(classic, "quit"); }), HasSubstr("a has no goal"));
  EXPECT_THAT(thrown<RuleFault>([&] { return goals_after(race + "var over", "win -"); }),
              HasSubstr("b has no goal"));
}

TEST_P(StanfordsDialect, WhatTheirInterpreterPassesOverGetsAWarning) {
  const std::string garbled = race + "goal(R, 30) :- over & role(R) & (R) ~won(R) & over\n";
  EXPECT_THAT(goals_after(garbled, "win -"), ElementsAre(100, 0));
  EXPECT_THAT(check_file(garbled), ElementsAre(StartsWith("3 warning: R is a variable"),
                                               StartsWith("3 warning: ~won(R) & over stands alone")));
  EXPECT_THAT(check_file(garbled + "var over"),
              ElementsAre(StartsWith("3 error: expected a condition"),
                          StartsWith("3 error: ~won(R) & over stands alone")));
}

TEST_P(StanfordsDialect, MutexMeansThatAllDiffer) {
  EXPECT_THAT(goals_after(race + "goal(R, 30) :- role(R) & mutex(a, c, R)", "quit -"), ElementsAre(0, 30));
}

TEST_P(StanfordsDialect, LeftOverNextRulesAreIgnoredWithAWarning) {
  EXPECT_THAT(goals_after(race + "next(won(b)) :- ~over", "win -"), ElementsAre(100, 0));
  EXPECT_THAT(check_file(race + "next(won(b)) :- ~over"),
              ElementsAre(StartsWith("3 warning: this rule is ignored")));
  EXPECT_THAT(check_line("next(won)"), ElementsAre(StartsWith("2 error: state persists")));
}

}  // namespace
}  // namespace ludex::test
