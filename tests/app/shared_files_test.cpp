#include <fmt/format.h>
#include <gmock/gmock.h>

#include <fstream>
#include <map>

#include "tests/app/run_command.h"
#include "tests/support/files.h"

namespace ludex::test {
namespace {

using testing::AllOf;
using testing::Contains;
using testing::ElementsAre;
using testing::HasSubstr;
using testing::IsEmpty;
using testing::StartsWith;
using Words = std::vector<std::string>;

class SharedFiles : public testing::Test {
 protected:
  void SetUp() override {
    if (!std::filesystem::exists(shared_folder())) GTEST_SKIP() << shared_folder() << " is absent";
  }

  static std::string case_file(const std::string& name) {
    return shared_folder() / "cases" / (name + ".kif");
  }

  // Each as "line severity: message".
  static Words findings(const std::string& file, std::optional<int> status) {
    const Outcome outcome = run({"check", file, "--json"});
    EXPECT_EQ(outcome.status, status.value_or(outcome.status)) << file;
    const Json diagnostics = outcome.json().at("diagnostics");
    Words found;
    for (const Json& one : diagnostics) {
      found.push_back(fmt::format("{} {}: {}", one.value("line", 0), one.value("severity", ""),
                                  one.value("message", "")));
    }
    return found;
  }

  // The state that the moves lead to, which must be the same on both engines.
  Json after(const std::string& name, const std::string& moves) {
    const auto on = [&](const char* engine) {
      const Outcome outcome =
          run({"replay", case_file(name), folder_.write("moves", moves), "--json", "--engine", engine});
      EXPECT_EQ(outcome.status, 0) << outcome.err;
      return outcome.status == 0 ? outcome.json_lines().back() : Json();
    };
    Json state = on("relational");
    EXPECT_EQ(on("circuit"), state);
    return state;
  }

  Words first_moves(const std::string& name) { return after(name, "").at("legal").at("solo"); }
  int goal_after(const std::string& name, const std::string& moves) {
    return after(name, moves).at("goals").at("solo");
  }

 private:
  TemporaryFolder folder_;
};

TEST_F(SharedFiles, ValidCases) {
  const std::map<std::string, Words> cases = {
      {"punctuation-in-names", {"(go-to 2)"}},
      {"recursive-literal-first", {"(descend attic)", "(descend cellar)", "(descend hall)"}},
      {"ring-closure", {"(sail east)", "(sail north)", "(sail south)", "(sail west)"}}};
  for (const auto& [name, moves] : cases) {
    EXPECT_THAT(findings(case_file(name), 0), IsEmpty());
    EXPECT_EQ(first_moves(name), moves);
  }
}

TEST_F(SharedFiles, FluentWithoutTrue) {
  EXPECT_THAT(
      findings(case_file("fluent-without-true"), 0),
      ElementsAre(StartsWith("4 note: this rule never fired"), StartsWith("4 warning: holding is a fluent")));
  EXPECT_THAT(first_moves("fluent-without-true"), ElementsAre("rest"));
}

TEST_F(SharedFiles, UndefinedRelation) {
  EXPECT_THAT(findings(case_file("undefined-relation"), 0),
              ElementsAre(StartsWith("4 note: nothing in play uses raining"),
                          StartsWith("5 note: this rule never fired"),
                          StartsWith("5 warning: rainig is never defined")));
  EXPECT_THAT(first_moves("undefined-relation"), ElementsAre("walk"));
}

TEST_F(SharedFiles, ParenthesisedAtom) {
  const std::string name = "parenthesised-atom";
  EXPECT_THAT(findings(case_file(name), 0), ElementsAre(StartsWith("8 warning: (hungry)")));
  EXPECT_THAT(first_moves(name), ElementsAre("eat"));
  EXPECT_EQ(goal_after(name, "(eat)"), 100);
}

TEST_F(SharedFiles, RuleWithoutBody) {
  const std::string name = "rule-without-body";
  EXPECT_THAT(findings(case_file(name), 0), ElementsAre(StartsWith("3 warning: this rule has no body"),
                                                        StartsWith("7 warning: this rule has no body")));
  EXPECT_EQ(after(name, "").at("state"), Json::array({"(door shut)"}));
  EXPECT_THAT(first_moves(name), ElementsAre("knock"));
  EXPECT_EQ(goal_after(name, "(knock)"), 100);
}

TEST_F(SharedFiles, ThreeErrorsAtOnce) {
  EXPECT_THAT(
      findings(case_file("three-errors-at-once"), 1),
      ElementsAre(StartsWith("5 error: ?where is unsafe"), StartsWith("6 error: legal depends on does"),
                  StartsWith("7 error: asleep depends on its own negation")));
}

TEST_F(SharedFiles, GoalMissingForOneRole) {
  const std::string name = "goal-missing-for-one-role";
  EXPECT_THAT(findings(case_file(name), std::nullopt),
              Contains(AllOf(HasSubstr("(fold idle)"), HasSubstr("south has no goal"))));
  EXPECT_EQ(after(name, "(raise idle)").at("goals"), Json({{"north", 100}, {"south", 0}}));
}

TEST_F(SharedFiles, LegalBeyondInput) {
  const std::string name = "legal-beyond-input";
  EXPECT_THAT(findings(case_file(name), std::nullopt),
              Contains(HasSubstr("(jump 2) is legal for solo but is missing from input")));
  EXPECT_EQ(goal_after(name, "((jump 1))"), 40);
  EXPECT_EQ(goal_after(name, "((jump 2))"), 100);
}

TEST_F(SharedFiles, InvalidGamesGetADiagnosticAtTheRightLine) {
  // The place of the fault that reasons.tsv names.
  const std::map<std::string, std::string> expected = {
      {"7wonders", "1251 error: ?cost is unsafe"},
      {"BattleshipsFog", "149 error: ?player is unsafe"},
      {"ConnectThreeDecompositionII", "141 error: (true (turn ?c)) cannot be defined"},
      {"bigMoney", "59 error: ?x is unsafe"},
      {"bigMoneyOptimised", "244 error: ?p is unsafe"},
      {"dominion", "73 error: ?x is unsafe"},
      {"dominionOptimised", "256 error: ?c is unsafe"},
      {"ii_meier", "117 error: ?x is unsafe"},
      {"minesweeper", "159 error: not stands alone"},
      {"oneCardGame", "26 error: ?Player is unsafe"},
      {"sushi_go", "30 error: ?p is unsafe"},
      {"test_invalid_function_arities_differ", "8 warning: a has 2 arguments here but 1 on line 7"},
      {"test_invalid_sentence_arities_differ", "13 warning: foo has 2 arguments here but 1 on line 12"}};
  const std::filesystem::path folder = shared_folder() / "corpus" / "invalid";
  std::ifstream reasons(folder / "reasons.tsv");
  std::size_t checked = 0;
  for (std::string name, reason; std::getline(reasons, name, '\t') && std::getline(reasons, reason);) {
    if (!reason.starts_with("static:")) continue;
    ASSERT_TRUE(expected.contains(name)) << name;
    const int status = expected.at(name).find(" error: ") != std::string::npos ? 1 : 0;
    EXPECT_THAT(findings(folder / (name + ".kif"), status), Contains(StartsWith(expected.at(name))));
    ++checked;
  }
  EXPECT_EQ(checked, expected.size());
}

}  // namespace
}  // namespace ludex::test
