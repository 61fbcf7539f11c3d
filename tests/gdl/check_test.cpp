#include <fmt/format.h>
#include <gmock/gmock.h>

#include "base/limits.h"
#include "tests/support/games.h"

namespace ludex::test {
namespace {

using testing::HasSubstr;
using testing::StartsWith;

// All that a game needs but `legal`. It follows each sample.
constexpr std::string_view frame = R"(
(role me) (init start) (num 1) (num 2) (num 3) (odd 1) (odd 3)
(<= (next over) (true start)) (<= terminal (true over)) (goal me 100)
)";

struct Sample {
  std::string name;
  std::string text;                   // with a ` before each place that gets a diagnostic
  std::vector<std::string> findings;  // for each such place, "severity: the start of the message"
  std::string legal;                  // the first role's moves at the start; empty if the file is refused
  bool framed = true;

  friend std::ostream& operator<<(std::ostream& out, const Sample& sample) { return out << sample.name; }
};

class Check : public testing::TestWithParam<Sample> {};

TEST_P(Check, ReportsAndPlays) {
  const Sample& sample = GetParam();
  std::string text;
  std::vector<testing::Matcher<std::string>> expected;
  gdl::Location place;
  for (const char byte : sample.text) {
    if (byte == '`') {
      const std::string& finding = sample.findings.at(expected.size());
      expected.push_back(StartsWith(fmt::format("game.kif:{}:{}: {}", place.line, place.column, finding)));
      continue;
    }
    text += byte;
    if (gdl::starts_character(byte)) ++place.column;
    if (byte == '\n') place = {place.line + 1, 1};
  }
  ASSERT_EQ(expected.size(), sample.findings.size());
  if (sample.framed) text += frame;

  const gdl::Checked checked = gdl::check_rules({"game.kif", text});
  std::vector<std::string> found;
  for (const gdl::Diagnostic& diagnostic : checked.diagnostics.all()) {
    found.push_back(render(diagnostic, *checked.source));
  }
  EXPECT_THAT(found, testing::ElementsAreArray(expected));
  ASSERT_EQ(checked.program == nullptr, sample.legal.empty());
  if (!checked.program) return;
  for (const Runner& runner : both_engines()) {
    const Player player(checked.program, runner);
    EXPECT_EQ(player.legal(player.game->initial_state()), sample.legal) << runner;
  }
}

constexpr auto name_of_sample = [](const auto& info) { return info.param.name; };

// clang-format off
std::vector<Sample> bent_rules() { return {
  {"Clean", "(<= (legal me (go ?n)) (num ?n) (not (odd ?n)))", {}, "(go 2)"},
  {"Punctuation", "(+ 1 <) (<= (legal me ?n+1) (+ 1 ?n+1))", {}, "<"},
  {"DollarNamesAreOrdinary", "($add 1 1 3) (<= (legal me ?n) ($add 1 1 ?n))", {}, "3"},
  {"UpperCaseThroughout", "(ROLE ME) (<= (LEGAL ME (GO ?n)) (NUM ?N) (NOT (ODD ?n))) (NUM 1) (NUM 2) (ODD 1)\n"
   "(<= TERMINAL (TRUE OVER)) (GOAL ME 0)", {}, "(go 2)", false},
  {"MixedCase", "(legal me Stay)\n(legal me `stay)", {"warning: stay is spelled Stay on line 1"}, "stay"},
  {"MixedCaseKeyword", "(legal me a)\n(`Legal me b)", {"warning: Legal is spelled legal on line 1"}, "a b"},
  {"NonAsciiComment", "; Müller, 囲碁 \xFF (\n(legal me a) ; )", {}, "a"},
  {"ColumnsCountCharacters", "(legal me 囲碁) (legal me `(é))", {"warning: (é) has no arguments"}, "é 囲碁"},
  {"NoBreakSpace", "(legal\u00A0me\u200B a)\x1A", {}, "a"},
  {"ParenthesisedAtom", "ready (<= (legal me a) `(ready))", {"warning: (ready) has no arguments"}, "a"},
  {"ParenthesisedConstant", "(<= (legal me a) (true `(start)))", {"warning: (start) has no arguments"}, "a"},
  {"And", "(<= (legal me ?n) `(and (num ?n) (odd ?n)))", {"warning: and is not standard"}, "1 3"},
  {"AndAsRelation", "(and 1 2) (<= (legal me ?n) (and 1 ?n))", {}, "2"},
  {"NestedOr", "(<= (legal me ?n) (or (odd ?n) `(or (true ?n) (role ?n))))",
   {"warning: an or inside an or"}, "1 3 me start"},
  {"NegatedOr", "(two 1) (<= (legal me ?n) (num ?n) `(not (or (two ?n) (true ?n))))",
   {"warning: standard GDL cannot negate or"}, "2 3"},
  {"DoubleNegation", "(<= (legal me ?n) (num ?n) `(not (not (odd ?n))))",
   {"warning: standard GDL cannot negate not"}, "1 3"},
  {"NegatedDistinct", "(<= (legal me ?n) (num ?n) `(not (distinct ?n 2)))",
   {"warning: standard GDL cannot negate distinct"}, "2"},
  {"DistinctCompounds", "(<= (legal me (go ?a ?b)) (odd ?a) (odd ?b) `(distinct (at ?a ?b) (at 1 3)))",
   {"warning: (distinct (at ?a ?b) (at 1 3)) compares compound"}, "(go 1 1) (go 3 1) (go 3 3)"},
  {"NegationBeforeBinder", "(<= (legal me ?n) (not `(odd ?n)) (num ?n))", {"warning: (odd ?n) is tested before"}, "2"},
  {"DistinctBeforeBinder", "(<= (legal me ?n) `(distinct ?n 1) (num ?n))",
   {"warning: (distinct ?n 1) is tested before"}, "2 3"},
  {"ManyOrs", "(<= (legal me ?n) (num ?n)" + repeat(" (or (odd ?n) (true (at ?n #)))", 30) + ")", {}, "1 3"},
  {"RelationWithTwoArities", "(has a)\n`(has b c) (<= (legal me ?x) (has ?x))",
   {"warning: has has 2 arguments here but 1 on line 1"}, "a"},
  {"FunctionWithTwoArities", "(legal me (go 1))\n(legal me `(go 1 2))",
   {"warning: go has 2 arguments here but 1 on line 1"}, "(go 1) (go 1 2)"},
  {"KeywordWithOtherArity", "`(base a b) (legal me a)", {"warning: base takes 1 argument"}, "a"},
  {"WrongBaseAndInput", "(base nothing) (input me b) (<= (legal me a) (true start))", {}, "a"},
  {"InitInBody", "(<= (legal me ?f) `(init ?f))", {"warning: standard GDL has init only in heads"}, "start"},
  {"InputInBody", "(input me a) (<= (legal me ?m) `(input me ?m))", {"warning: standard GDL has input only"}, "a"},
  {"NextInBody", "(<= (legal me ?f) `(next ?f))", {"warning: standard GDL has next only"}, "over"},
  {"GoalAndTerminalInBody", "(<= (legal me ?g) (goal me ?g) (not terminal))", {}, "100"},
  {"GoalThroughNegatedGoal", "(role me) (<= (goal me 100) (true won)) (<= (goal me 0) (not `(goal me 100)))\n"
   "(<= (legal me ?g) (goal me ?g)) (<= terminal (true won))", {"warning: goal depends on its own negation"}, "0", false},
  {"RuleWithoutBody", "`(<= (legal me a))", {"warning: this rule has no body"}, "a"},
  {"OneListOfRules", "`((role me) (legal me a) (goal me 0) (<= terminal (true over)))",
   {"warning: the rules need no parentheses"}, "a", false},
  {"UnsafeUnusedRule", "(legal me a) (<= (spare `?x) (num 1))", {"warning: ?x is unsafe"}, "a"},
  {"UnsafeBase", "(legal me a) (base (at `?x))", {"warning: ?x is unsafe"}, "a"},
  {"UnsafeInput", "(legal me a) (<= (input me `?m) (num 1))", {"warning: ?m is unsafe"}, "a"},
  {"FreeRoleInLegal", "(<= (legal `?r a) (true start))", {"warning: nothing binds ?r"}, "a"},
  {"FreeRoleInGoal", "(goal `?r 7) (<= (legal me ?g) (goal me ?g))", {"warning: nothing binds ?r"}, "7 100"},
  {"FreeRoleInSees", "(sees `?r sky) (<= (legal me ?r) `(sees ?r sky))",
   {"warning: nothing binds ?r", "warning: standard GDL has sees only"}, "me"},
  {"UndefinedRelation", "(<= (legal me a) `typo) (<= (legal me b) (not typo))", {"warning: typo is never defined"}, "b"},
  {"FluentWithoutTrue", "(<= (legal me a) `start) (legal me b)", {"warning: start is a fluent"}, "b"},
  {"UnknownRole", "(legal me a) (legal `you b)", {"warning: you is not a role"}, "a"},
  {"GoalOutOfRange", "(legal me a) (<= (goal me `101) (odd 2))", {"warning: the goal 101 is not"}, "a"},
  {"RoleTwice", "(role me) `(role me) (legal me a) (goal me 0) (<= terminal (true over))",
   {"warning: the role me is declared twice"}, "a", false},
  {"FiniteRecursionPastTheRestriction",
   "(path 1 2) (path 2 3) (<= (path ?a ?c) (path ?a `?b) (path `?b ?c)) (<= (legal me ?n) (path 1 ?n))",
   {"warning: ?b breaks the recursion", "warning: ?b breaks the recursion"}, "2 3"},
}; }

std::vector<Sample> errors() { return {
  {"UnsafeHead", "(<= (legal me (go `?n)) (true start))", {"error: ?n is unsafe"}, ""},
  {"UnsafeFact", "(legal me `?m)", {"error: ?m is unsafe"}, ""},
  {"UnsafeNegation", "(<= (legal me a)\n  (not (odd `?N)))", {"error: ?N is unsafe"}, ""},
  {"UnsafeDistinct", "(<= (legal me ?n) (num ?n) (distinct ?n `?m))", {"error: ?m is unsafe"}, ""},
  {"UnsafeInOneBranch", "(<= (legal me `?n) (or (odd ?n) (true start)))", {"error: ?n is unsafe"}, ""},
  {"UnsafeHelper", "(<= (legal me a) (help 1)) (<= (help `?n) (num 1))", {"error: ?n is unsafe"}, ""},
  {"OwnNegation", "(legal me a) (<= p (not `p))", {"error: p depends on its own negation"}, ""},
  {"NegationOnALongerCycle", "(<= (legal me a) p) (<= p (not `q)) (<= q r) (<= r p)",
   {"error: p depends on the negation of q"}, ""},
  {"GrowingRecursion", "(nat 0) (<= (nat (s ?n)) (nat `?n)) (<= (legal me a) (nat 0))",
   {"error: ?n breaks the recursion restriction"}, ""},
  {"LegalOnDoes", "(<= (legal me a) `(does me b))", {"error: legal depends on does"}, ""},
  {"GoalOnDoesIndirectly", "(legal me a) (<= moved (does me a)) (<= (goal me 0) `moved)",
   {"error: goal depends on does through moved"}, ""},
  {"TerminalOnDoes", "(legal me a) (<= terminal (not `(does me a)))", {"error: terminal depends on does"}, ""},
  {"InitOnTrue", "(legal me a) (<= (init x) `(true start))", {"error: init depends on true"}, ""},
  {"TrueDefined", "(legal me a) `(true x)", {"error: (true x) cannot be defined"}, ""},
  {"DoesDefined", "(legal me a) (<= `(does me a) (num 1))", {"error: (does me a) cannot be defined"}, ""},
  {"RoleByRule", "(legal me a) (<= `(role ?n) (odd ?n))", {"error: roles must be listed as plain facts"}, ""},
  {"NoLegal", "`", {"error: the rules never define legal"}, ""},
  {"NoKeywords", "````(a b)", {"error: the rules never define goal", "error: the rules never define legal",
   "error: the rules never define role", "error: the rules never define terminal"}, "", false},
  {"EmptyFile", "`", {"error: the file is empty"}, "", false},
  {"OnlyComments", "`; nothing\n\n", {"error: the file is empty"}, "", false},
  {"BinaryData", "(legal me a)\n(x `\x01)", {"error: this is not a text file"}, ""},
  {"EmptyList", "(legal me `())", {"error: () is empty"}, ""},
  {"VariableAsName", "(<= (legal me a) (`?r 1))", {"error: expected a name here, not the variable ?r"}, ""},
  {"ListAsName", "(legal me (`(a b) c))", {"error: expected a name here, not the list (a b)"}, ""},
  {"NoHead", "`(<=)", {"error: this rule has no head"}, ""},
  {"NegatedHead", "(<= `(not a) (num 1))", {"error: (not a) cannot be a fact or the head"}, ""},
  {"BareNot", "(<= (legal me a) `not start)", {"error: not stands alone"}, ""},
  {"NotOfTwo", "(<= (legal me a) `(not (odd 1) (odd 2)))", {"error: not takes one condition"}, ""},
  {"DistinctOfThree", "(<= (legal me a) `(distinct 1 2 3))", {"error: distinct takes two terms"}, ""},
  {"RuleInsideRule", "(<= (legal me a) `(<= b (num 1)))", {"error: a rule starts inside another"}, ""},
  {"AllInOneRun", "(legal me `?m)\n(<= (legal me a) `(does me a))\n(<= p (not `p))\n`(true x)\n(x `())\n(legal me `(b))",
   {"error: ?m is unsafe", "error: legal depends on does", "error: p depends on its own", "error: (true x) cannot",
    "error: () is empty", "warning: (b) has no"}, ""},
  {"ReadsOnAfterAStrayParenthesis", "(legal me a)`)\n(legal me `?m)",
   {"error: this ) closes nothing", "error: ?m is unsafe"}, ""},
  {"ReadsOnAfterAnUnclosedRule", "`(<= (legal me a)\n  (odd 1\n(<= (legal me `?m) (odd 1))",
   {"error: this ( is never closed: the sentence lacks 2 )", "error: ?m is unsafe"}, ""},
  {"ReadsOnAfterAnUnclosedFact", "`(legal me a\n(legal me `?m)",
   {"error: this ( is never closed: the sentence lacks 1 )", "error: ?m is unsafe"}, ""},
  {"CutShort", "(role me)\n`(<= (legal me a) (tr", {"error: this ( is never closed"}, "", false},
}; }

std::string nested(std::size_t depth, const std::string& inside) {
  return repeat("(f ", depth) + inside + repeat(")", depth);
}

std::vector<Sample> at_the_limits() { return {
  {"NestingWithin", "(legal me " + nested(limits::nesting - 1, "a") + ")", {}, nested(limits::nesting - 1, "a")},
  {"NestingPast", nested(limits::nesting, "`(f a)"), {"error: parentheses nest deeper than the limit"}, ""},
  {"ConditionsWithin", "(<= (legal me a)" + repeat(" (not (true #))", limits::literals_per_rule) + ")", {}, "a"},
  {"ConditionsPast", "`(<= (legal me a)" + repeat(" (num #)", limits::literals_per_rule + 1) + ")",
   {"error: this rule has more than the limit of 1000 conditions or variables"}, ""},
  {"VariablesPast", "`(<= (legal me a) (wide" + repeat(" ?v#", limits::literals_per_rule + 1) + "))",
   {"error: this rule has more than the limit of 1000 conditions or variables"}, ""},
  // Nothing outside an or binds its variables, so it cannot be split off.
  {"AlternativesPast", "(legal me a) `(<= (p" + repeat(" ?a# ?b#", 13) + ")" + repeat(" (or (num ?a#) (odd ?b#))", 13) + ")",
   {"error: this rule has more than the limit of 4096 alternatives"}, ""},
  {"RolesPast", repeat("(role r#)\n", limits::roles) + "`(role last) (legal r0 a) (goal r0 0) terminal",
   {"error: the game has more than the limit of 256 roles"}, "", false},
  {"SymbolsPast", "(legal me a)\n`(big (f" + repeat(" a", limits::symbols_per_term) + "))",
   {"error: a term (f ...) has grown past the limit"}, ""},
}; }
// clang-format on

INSTANTIATE_TEST_SUITE_P(BentRules, Check, testing::ValuesIn(bent_rules()), name_of_sample);
INSTANTIATE_TEST_SUITE_P(Errors, Check, testing::ValuesIn(errors()), name_of_sample);
INSTANTIATE_TEST_SUITE_P(Limits, Check, testing::ValuesIn(at_the_limits()), name_of_sample);

TEST(Limits, ErrorsAreCappedAndWarningsDoNotHideThem) {
  const std::string text = repeat("(legal me (w#))\n", 2 * limits::errors) +
                           repeat("(legal me ?m#)\n", 2 * limits::errors) + std::string(frame);
  const gdl::Diagnostics diagnostics = gdl::check_rules({"game.kif", text}).diagnostics;
  EXPECT_EQ(diagnostics.count(gdl::Severity::warning), limits::errors + 1);
  EXPECT_EQ(diagnostics.count(gdl::Severity::error), limits::errors + 1);
  EXPECT_EQ(diagnostics.all().rbegin()->message, "too many errors; the rest are not shown");
}

TEST(Limits, ConditionsInAll) {
  const std::string rule = "(<= p" + repeat(" q", 900) + " (or" + repeat(" q", 16) + "))\n";
  const std::string text =
      repeat(rule, limits::literals_per_program / 900 / 16 + 1) + "q" + std::string(frame);
  EXPECT_THAT(thrown<gdl::SourceError>([&] { return load(text); }),
              HasSubstr("error: the rules have more than the limit of 2000000 conditions in all"));
}

TEST(CoreNotation, RefusesWhatHasNoMeaning) {
  const auto error = [](const std::string& rule) {
    return thrown<gdl::SourceError>([&] { return load(rule + std::string(frame)); });
  };
  EXPECT_THAT(error("(<= (legal me ?n) ($add ?m 1 ?n))"), HasSubstr(":1:25: error: ?m is unsafe"));
  EXPECT_THAT(error("(<= (legal me a) (not ($less 1 2)))"), HasSubstr(":1:23: error: $less takes 2"));
  EXPECT_THAT(error("(<= (legal me ?n) ($sum ?v (num ?x) ?n))"), HasSubstr(":1:25: error: the value must"));
  EXPECT_THAT(error("(<= (legal me ?n) ($count (legal me ?x) ?n))"),
              HasSubstr(":1:19: error: legal depends on its own total"));
}

TEST(InitialState, CanBeReplacedWhileRulesStillReadTheFilesOwn) {
  const auto program = load("(<= (legal me ?f) (init ?f))" + std::string(frame));
  gdl::replace_initial_state(*program, {"state", "(at 1) (init b) (TRUE c)"});
  const Player player(program);
  EXPECT_EQ(player.facts(player.game->initial_state()), "(at 1) b c");
  EXPECT_EQ(player.legal(player.game->initial_state()), "start");
}

}  // namespace
}  // namespace ludex::test
