#include <fmt/format.h>
#include <gmock/gmock.h>

#include "gdl/fingerprint.h"
#include "tests/app/run_command.h"
#include "tests/support/export_twin.h"
#include "tests/support/files.h"

namespace ludex::test {
namespace {

using testing::AllOf;
using testing::ElementsAre;
using testing::HasSubstr;
using testing::IsEmpty;

// One step, in which `me` plays go or stop. The sentences given start on line 2.
std::string solo(std::string_view sentences) {
  return fmt::format(
      "var n : -9..40 = 10  var pile(1..3) : 0..9 = 1  var spare : 0..9  var done  legal({{go, stop}})\n{}\n"
      "role(me)  item(1..3)  stop :: done  go :: done  terminal :- done  goal(me, 0)",
      sentences);
}

// One step, in which both play go or stop at once.
std::string duo(std::string_view sentences) {
  return fmt::format(
      "var n : 0..9 = 0  var coins(role) : 0..9 = 0  var done  phase play by all {{ legal({{go, stop}}) "
      "}}\n{}\n"
      "role(ann)  role(bob)  stop :: done  go :: done  terminal :- done  goal(P, 0) :- role(P)",
      sentences);
}

std::shared_ptr<gdl::Program> load_infix(const std::string& rules) {
  return gdl::load_rules({"game.gdl", rules});
}

std::vector<std::string> notes_on(const std::string& rules) {
  const gdl::Checked checked = gdl::check_rules({"game.gdl", rules});
  std::vector<std::string> notes;
  for (const gdl::Diagnostic& found : checked.diagnostics.all())
    notes.push_back(fmt::format("{} {}: {}", checked.source->line_number(found.span), name_of(found.severity),
                                found.message));
  return notes;
}

// Sentences, and facts that follow go.
constexpr std::pair<std::string_view, std::string_view> sums[] = {
    {"go :: n += 1  go :: n += 1", "(n 12)"},
    {"go :: n += 1 & n += 2 & n -= 7", "(n 6)"},
    {"go :: n += 3 & n -= 3", "(n 10)"},
    {"go :: n += 1 & n -= pile(2) + 1  stop :: n += 5", "(n 9)"},
    // Named variables multiply, whether or not the effect uses them.
    {"go :: item(X) ==> n += 1", "(n 13)"},
    {"go :: item(X) & item(Y) & X < Y ==> n += X & done", "(n 14)"},
    {"go :: pile(X) = 1 ==> n -= 2", "(n 4)"},
    {"go :: n += pile(X)", "(n 13)"},
    // Blanks, the sides of |, and variables inside a total or a negation don't.
    {"go :: item(_) ==> n += 1", "(n 11)"},
    {"go :: item(_) ==> n += 1  go :: n += 1", "(n 12)"},
    {"go :: item(1) | item(2) ==> n += 1  go :: n += 1", "(n 12)"},
    {"go :: item(X) & (X < 3 | X > 1) ==> n += 1", "(n 13)"},
    {"go :: count{X : item(X)} = 3 & ~(item(Y) & Y > 5) ==> n += 1  go :: n += 1", "(n 12)"},
    // Each var has its own sum.
    {"go :: pile(_) += 1 & pile({1, 2}) += 1 & pile(1) += 1", "(pile 1 4) (pile 2 3) (pile 3 2)"},
    {"go :: item(X) ==> pile(min(X, 2)) += 1", "(pile 1 2) (pile 2 3) (pile 3 1)"},
    // Every call counts.
    {"go :: gain & gain  gain :: n += 1", "(n 12)"},
    {"go :: twice & twice  twice :: gain(2) & gain(2)  gain(N) :: n += N", "(n 18)"},
    {"go :: item(X) ==> gain  gain :: n += 1", "(n 13)"},
    {"go :: item(_) ==> gain  gain :: n += 1", "(n 11)"},
    {"go :: gain({a, b})  gain(_) :: n += 1", "(n 12)"},
    {"go :: stop  stop :: n += 1  go :: n += 1", "(n 12)"},
    // A recursion makes each of its calls once for each call from outside it.
    {"go :: sow(5)  sow(K) :: K > 0 ==> pile(K mod 3 + 1) += 1 & sow(K - 1)",
     "(pile 1 2) (pile 2 3) (pile 3 3)"},
    {"go :: ping & pong  ping :: n += 1 & pong  pong :: ping", "(n 12)"},
    // Neither an effect without a value nor one on a var without a value applies.
    {"go :: n += spare & n += 1 & n := spare", "(n 11)"},
    {"go :: spare += 1 & spare += 1 & spare := 7", "(spare 7)"},
    {"go :: pile(1) := 5 & pile(2) += 1 & ~pile(2)", "(pile 1 5) (pile 2 2)"},
};

class Increments : public testing::TestWithParam<Runner> {
 protected:
  static std::string facts_after(const std::string& rules, const std::string& step) {
    const Player game(load_infix(rules), GetParam());
    return game.facts(game.after({step}));
  }
  static std::string fault_after(const std::string& rules, const std::string& step) {
    return thrown<RuleFault>([&] { return facts_after(rules, step); });
  }
};
INSTANTIATE_TEST_SUITE_P(Engines, Increments, testing::ValuesIn(both_engines()), name_of_runner);

TEST_P(Increments, AddUpWithinAStep) {
  for (const auto& [sentences, facts] : sums)
    EXPECT_THAT(facts_after(solo(sentences), "go"), HasSubstr(std::string(facts))) << sentences;
}

TEST_P(Increments, CountOnceForEachMover) {
  EXPECT_THAT(facts_after(duo("go :: n += 1"), "go go"), HasSubstr("(n 2)"));
  EXPECT_THAT(facts_after(duo("go :: n += 1"), "stop go"), HasSubstr("(n 1)"));
  EXPECT_THAT(facts_after(duo("go :: n += 1  stop :: n += 1"), "stop go"), HasSubstr("(n 2)"));
  EXPECT_THAT(facts_after(duo("go :: gain  gain :: n += 1"), "go go"), HasSubstr("(n 2)"));
  const std::string own_coins = duo("go :: gain  gain :: coins(mover) += 1");
  EXPECT_THAT(facts_after(own_coins, "go go"), HasSubstr("(coins ann 1) (coins bob 1)"));
  EXPECT_THAT(facts_after(own_coins, "stop go"), HasSubstr("(coins ann 0) (coins bob 1)"));
}

TEST_P(Increments, OnlyTheTotalMustBeInRange) {
  EXPECT_THAT(facts_after(solo("go :: pile(1) += 20 & pile(1) -= 19"), "go"), HasSubstr("(pile 1 2)"));
  EXPECT_EQ(fault_after(solo("stop :: pile(1) += 1\ngo :: item(X) ==> pile(1) += 3"), "go"),
            "line 3 makes (pile 1 10), which is outside its declared range");
}

TEST_P(Increments, AnAssignmentBesideOneIsAFaultEvenIfTheyAgree) {
  const std::string message = "line 2 changes n by += or -=, but another effect assigns it in the same step";
  EXPECT_EQ(fault_after(solo("go :: n += 1 & n := 11"), "go"), message);
  EXPECT_EQ(fault_after(solo("go :: n -= 1 & n -= 1 & reset\nreset :: n(0)"), "go"), message);
  const std::string by_turns = duo("go :: n += 1  stop :: n := 0");
  EXPECT_EQ(fault_after(by_turns, "go stop"), message);
  EXPECT_THAT(facts_after(by_turns, "go go"), HasSubstr("(n 2)"));
}

TEST_P(Increments, AnAmountWithTwoValuesIsAFault) {
  for (const char* sentences : {"go :: n += {1, 2}", "go :: n += {1, 2} & n += 1"})
    EXPECT_THAT(fault_after(solo(sentences), "go"),
                HasSubstr("n, declared on line 1, is given two different"));
}

TEST(IncrementsInKif, AddUpAsInTheOriginal) {
  for (const auto& [sentences, facts] : sums) {
    SCOPED_TRACE(sentences);
    EXPECT_GE(ExportTwin(load_infix(solo(sentences))).compare_everywhere(), 2);
  }
  EXPECT_EQ(ExportTwin(load_infix(duo("go :: n += 1 & coins(mover) += 2"))).compare_everywhere(), 5);
}

TEST(IncrementNotes, MarkEveryEffectThatMayCountMoreThanOnce) {
  EXPECT_THAT(notes_on(duo("go :: n += 1")),
              ElementsAre("2 note: n += 1 counts once for each mover in a step"));
  EXPECT_THAT(notes_on(solo("go :: item(X) ==> n += 1")),
              ElementsAre("2 note: n += 1 counts once for each X in a step"));
  EXPECT_THAT(notes_on(solo("go :: gain & gain\ngain :: n += 1")),
              ElementsAre("3 note: n += 1 counts once for each call in a step"));
  EXPECT_THAT(notes_on(solo("go :: n += 1\ngo :: n -= 2")),
              ElementsAre("2 note: n += 1 adds up with the effect on line 3 if both apply in a step",
                          "3 note: n -= 2 adds up with the effect on line 2 if both apply in a step"));
  EXPECT_THAT(notes_on(solo("go :: n += 1\ngo :: spare ==> n := 0")),
              ElementsAre("2 note: n += 1 is an error if the assignment on line 3 applies in the same step"));
}

TEST(IncrementNotes, MarkThoseThatARecursionMayMerge) {
  EXPECT_THAT(notes_on(solo("go :: use(twice(coin))  use(twice(E)) :: use(E) & use(E)\nuse(coin) :: n += 1")),
              ElementsAre("3 note: n += 1 counts equal calls within a recursion as one"));
}

// These keep the plain rules, which cost no adder.
TEST(IncrementNotes, LeaveOutWhatProvablyCountsOnce) {
  for (const char* sentences :
       {"go :: n += 1  stop :: n -= 1", "go :: gain  stop :: gain  gain :: n += 1",
        "go :: item(X) ==> pile(X) += 1", "go :: X = pile(1) + 1 ==> n += X",
        "go :: X = count{pile(_)} ==> n += X", "go :: n < 5 ==> n += 1  go :: n >= 5 ==> n := 0",
        "go :: done ==> n += 1  go :: ~done ==> n += 2",
        "go :: X = worth(n) ==> n += X  worth(10) = 1  worth(11) = 2", "go :: pile(1) += 1 & pile(2) := 0"})
    EXPECT_THAT(notes_on(solo(sentences)), IsEmpty()) << sentences;
  EXPECT_THAT(notes_on(duo("go :: coins(mover) += 1")), IsEmpty());
}

// The value is the fingerprint that version 0.1.0 gives.
TEST(IncrementsInStoredFiles, KeepTheFingerprintOfTheFirstRelease) {
  const auto program = load_infix(duo("go :: n += 1  stop :: gain  gain :: coins(mover) += 2"));
  EXPECT_EQ(gdl::legacy_fingerprint(*program->as_first_released()), 0x028B'02DE'6328'21AEU);
}

TEST(IncrementLimits, CallsThatDoubleAtEachLevelAreRefusedAtTheVar) {
  const std::string doubling = repeat("call# :: call+ & call+  ", 30);
  EXPECT_THAT(notes_on(solo("go :: call0  " + doubling + "call30 :: n += 1")),
              ElementsAre(AllOf(HasSubstr("1 error: the calls"), HasSubstr("limit of 4096"))));
}

TEST(IncrementsExplained, WhyAndCheckShowTheEffects) {
  TemporaryFolder folder;
  const std::string game = folder.write("game.gdl", solo("go :: n += 1\ngo :: item(X) ==> n += X"));
  EXPECT_THAT(run({"why", game, folder.write("go.moves", "(go)\n"), "n = 17"}).out,
              AllOf(HasSubstr("game.gdl:2: n += 1"), HasSubstr("game.gdl:3: n += X"), HasSubstr("X = 3")));

  folder.write("game.gdl", solo("go :: n := 11\ngo :: n += 1"));
  const Outcome checked = run({"check", game, "--record", folder.path("saved")});
  EXPECT_EQ(checked.status, 1);
  EXPECT_THAT(checked.out,
              testing::ContainsRegex("game.gdl:3:7: error: .* both assigns n and changes it by"));
}

}  // namespace
}  // namespace ludex::test
