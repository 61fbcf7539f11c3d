#include <fmt/format.h>
#include <gmock/gmock.h>

#include "authoring/check/trial_play.h"
#include "tests/app/run_command.h"
#include "tests/support/files.h"
#include "tests/support/games.h"

namespace ludex::test {
namespace {

using testing::AllOf;
using testing::ElementsAre;
using testing::HasSubstr;
using testing::IsEmpty;
using testing::SizeIs;
using testing::StartsWith;
using Words = std::vector<std::string>;

// It ends when a stops, which a must do by the third step. Each test adds the goals.
constexpr std::string_view walk = R"((role a) (role b) (init (at 0)) (succ 0 1) (succ 1 2)
(legal a stop) (<= (legal a go) (true (at ?n)) (succ ?n ?m)) (legal b wait)
(<= (next (at ?m)) (does a go) (true (at ?n)) (succ ?n ?m))
(<= (next (stopped ?n)) (does a stop) (true (at ?n)))
(<= terminal (true (stopped ?n)))
)";

// Chance picks a side, and then the player must name it.
constexpr std::string_view name_the_side =
    R"((role player) (role random) (side left) (side right) (init start)
(<= (legal random (pick ?s)) (true start) (side ?s)) (<= (legal random wait) (true (picked ?s)))
(<= (legal player wait) (true start)) (<= (legal player (name ?s)) (true (picked ?s)))
(<= (next (picked ?s)) (does random (pick ?s))) (<= (next over) (does random wait))
(<= terminal (true over)) (goal player 100)
)";

class CheckPlay : public testing::Test {
 protected:
  Json check(const std::string& path, int status, const Words& options = {}) {
    game = path;
    Words arguments = {"check", game, "--json", "--record", folder.path("saved")};
    arguments.insert(arguments.end(), options.begin(), options.end());
    const Outcome outcome = run(arguments);
    EXPECT_EQ(outcome.status, status) << outcome.out << outcome.err;
    return outcome.json();
  }

  // The one diagnostic that is not a note.
  Json only_fault(const std::string& path, int status) {
    std::vector<Json> faults = check(path, status).at("diagnostics");
    std::erase_if(faults, [](const Json& found) { return found.at("severity") == "note"; });
    EXPECT_THAT(faults, SizeIs(1));
    return faults.at(0);
  }

  std::string kif(std::string_view start, std::string_view rest) {
    return folder.write("game.kif", fmt::format("{}{}", start, rest));
  }

  static std::string brief(const Json& found) {
    return fmt::format("{} {} {} {}", found.value("line", 0), found.value("severity", ""),
                       found.value("kind", ""), found.value("role", "-"));
  }

  static Words briefly(const Json& report) {
    Words all;
    for (const Json& found : report.at("diagnostics")) all.push_back(brief(found));
    return all;
  }

  Outcome replay(const Json& fault, std::size_t file = 0) {
    const std::string path = fault.at("moves_files").at(file);
    EXPECT_THAT(fault.value("message", ""), HasSubstr(path));
    return run({"replay", game, path, "--json"});
  }

  TemporaryFolder folder;
  std::string game;
};

TEST_F(CheckPlay, ASoundGameGetsNoReportAndNoFiles) {
  const Json report = check(kif(walk, "(goal a 1) (goal b 2)"), 0);
  EXPECT_THAT(briefly(report), IsEmpty());
  EXPECT_EQ(report.at("matches"), 2000);
  EXPECT_TRUE(std::filesystem::is_empty(folder.path("saved")));
  EXPECT_THAT(run({"check", game, "--matches", "7"}).out, HasSubstr("played 7 random matches\n"));
}

TEST_F(CheckPlay, AMissingGoalComesWithTheShortestMatch) {
  const Json fault = only_fault(kif(walk, "(goal a 1)\n(<= (goal b 2) (true (stopped 0)))"), 1);
  EXPECT_EQ(brief(fault), "7 error no_goal b");
  EXPECT_THAT(fault.value("message", ""),
              StartsWith("after the moves (go wait) (stop wait), the game is over"));
  EXPECT_THAT(replay(fault).err, HasSubstr("b has no goal"));
}

TEST_F(CheckPlay, TwoGoalsNameBothRules) {
  const Json fault = only_fault(kif(walk, "(goal a 1) (goal b 2)\n(<= (goal a 9) (true (stopped 2)))"), 1);
  EXPECT_EQ(brief(fault), "7 error several_goals a");
  EXPECT_THAT(fault.value("message", ""), HasSubstr("1 (line 6) and 9 (line 7)"));
  EXPECT_THAT(replay(fault).err, HasSubstr("more than one goal"));
}

TEST_F(CheckPlay, AnInvalidGoalPointsAtItsRule) {
  const Json fault = only_fault(kif(walk,
                                    "(goal b 2) (prize 0 0) (prize 1 50) (prize 2 150)\n"
                                    "(<= (goal a ?v) (true (stopped ?n)) (prize ?n ?v))"),
                                1);
  EXPECT_EQ(brief(fault), "7 error invalid_goal a");
  EXPECT_THAT(replay(fault).err, HasSubstr("the goal 150"));
}

TEST_F(CheckPlay, EveryRoleWithNoMoveIsNamed) {
  const Json report = check(kif(walk,
                                "(goal a 1) (goal b 2) (role c) (role d) (goal c 0) (goal d 0)\n"
                                "(<= (legal c wait) (true (at 0)))\n(<= (legal d wait) (true (at 0)))"),
                            1);
  EXPECT_THAT(briefly(report), ElementsAre("7 error no_move c", "8 error no_move d"));
  EXPECT_THAT(replay(report.at("diagnostics").at(0)).err, HasSubstr("c has no legal move"));
}

TEST_F(CheckPlay, AGameThatDoesNotEnd) {
  const Json fault = only_fault(kif("(role a) (legal a go) (goal a 0)\n", "(<= terminal (true over))"), 1);
  EXPECT_EQ(brief(fault), "2 error endless -");
  EXPECT_THAT(replay(fault).err, HasSubstr("the game has not ended"));
}

TEST_F(CheckPlay, LeavingARangePointsAtTheEffect) {
  const Json fault = only_fault(folder.write("game.gdl", R"(role(a)
var pot : 0..3 = 0
legal(add(1..2))
add(N) :: pot += N
terminal :- pot = 3
goal(a, 0))"),
                                1);
  EXPECT_EQ(brief(fault), "4 error broken_rule a");
  EXPECT_THAT(fault.value("message", ""),
              StartsWith("after the moves add(2), a plays add(2), which leads to pot(4)"));
  EXPECT_THAT(replay(fault).err, HasSubstr("range"));
}

TEST_F(CheckPlay, ARoleThatCannotKnowItsMovesGetsTwoMatches) {
  const Json fault = only_fault(kif(name_the_side, "(<= (sees player picked) (true start))"), 0);
  EXPECT_EQ(brief(fault), "6 warning unknown_moves player");
  const std::vector<Json> one = replay(fault, 0).json_lines();
  const std::vector<Json> other = replay(fault, 1).json_lines();
  EXPECT_EQ(one.at(0).at("sees"), other.at(0).at("sees"));
  EXPECT_NE(one.at(1).at("legal").at("player"), other.at(1).at("legal").at("player"));
}

TEST_F(CheckPlay, AMissingPerceptIsKnowledgeToo) {
  EXPECT_THAT(briefly(check(kif(name_the_side, "(<= (sees player hint) (does random (pick left)))"), 0)),
              IsEmpty());
}

TEST_F(CheckPlay, ARoleThatCannotKnowWhetherItActs) {
  const Json report = check(folder.write("game.gdl", R"(role(a) role(b)
var turn : role = a
var over : 0..1 = 0
phase draw by random {
  legal(pick(P)) :- role(P)
  pick(P) :: turn := P & goto(answer)
}
phase answer by turn {
  legal(done)
  done :: over := 1
}
hide pick(_)
terminal :- over = 1
goal(P, 50) :- role(P))"),
                            0);
  ASSERT_THAT(briefly(report), SizeIs(2));
  EXPECT_THAT(report.at("diagnostics").at(0).value("message", ""),
              StartsWith("a cannot know whether it must act: it must after the moves pick(a), but not"));
}

TEST_F(CheckPlay, NotesRulesThatNeverFireOrAreNotUsed) {
  const Json report = check(kif(walk, R"((goal a 1) (goal b 2)
(<= terminal (true (stopped 1)))
(<= terminal (or (true (at 7)) (true (stopped 2))))
(<= terminal (or (true (at 7)) (true (at 8))))
(<= spare (true (at 0)))
(<= (place ?n) (succ ?n ?m)) (place 2)
(<= (base (at ?n)) (place ?n)) (<= (base (stopped ?n)) (place ?n)))"),
                            0);
  // The engine never needs line 7, since line 5 proves terminal first.
  EXPECT_THAT(briefly(report), ElementsAre("9 note never_fired -", "10 note unused -"));
}

TEST_F(CheckPlay, WarnsOfWhatBaseAndInputLeaveOut) {
  const Json report =
      check(kif(walk, "(goal a 1) (goal b 2)\n(base (at 0))\n(input a go) (input a stop)"), 0);
  EXPECT_THAT(briefly(report),
              ElementsAre("7 warning missing_from_base -", "8 warning missing_from_input b"));
}

TEST_F(CheckPlay, NeverOverwritesAMatch) {
  const std::string path = kif(walk, "(goal a 1)");
  const Json first = only_fault(path, 1);
  EXPECT_NE(only_fault(path, 1).at("moves_files"), first.at("moves_files"));
}

TEST(TrialPlay, StopsAtTheSameMatchWhenTheWorkRunsOut) {
  const auto program = load(ruleset("connect_four"));
  const check::CheckPlan plan{2000, 200'000, 1};
  const check::CheckReport report = check::play(program, plan);
  EXPECT_TRUE(report.out_of_work);
  EXPECT_THAT(report.matches, AllOf(testing::Gt(0), testing::Lt(2000)));
  EXPECT_EQ(check::play(program, plan).matches, report.matches);
}

TEST(TrialPlay, FindsARareFaultAmongManyMatches) {
  // One match in 10,000 has no goal, so it most likely comes after the switch to the circuit.
  const auto program = load(R"((role a) (init (at 0 0))
    (<= (legal a (dial ?d)) ($between 0 9 ?d))
    (<= (next (at ?m ?k)) (does a (dial 7)) (true (at ?n ?j)) ($less ?n 4) ($less ?j 4) ($add ?n 1 ?m) ($add ?j 1 ?k))
    (<= (next (at ?m 0)) (not (does a (dial 7))) (true (at ?n ?j)) ($less ?n 4) ($add ?n 1 ?m))
    (<= terminal (true (at 4 ?j)))
    (<= (goal a 0) (not (true (at 4 4)))))");
  const check::CheckReport report = check::play(program, {60'000, std::nullopt, 1});
  EXPECT_EQ(report.matches, 60'000);
  ASSERT_THAT(report.findings, SizeIs(1));
  EXPECT_THAT(
      report.findings[0].diagnostic.message,
      StartsWith(
          "after the moves ((dial 7)) ((dial 7)) ((dial 7)) ((dial 7)), the game is over and a has no"));
}

TEST_F(CheckPlay, NamesTheRulesThatMakeACircuitLarge) {
  const auto with_piles_of = [&](int most) {
    return folder.write("piles.gdl", fmt::format(R"(role(a) goal(a, 100) var pile(1..3) : 0..{} = 0
      legal(put(1..3)) put(K) :: pile(K) += 1
      piles(pile(1), pile(2), pile(3))
      terminal :- piles(A, B, C) & A + B + C >= 3)",
                                                 most));
  };
  const auto costs = [&](int most, const Words& options) {
    std::vector<Json> found = check(with_piles_of(most), 0, options).at("diagnostics");
    int percent = 0;
    Words places;
    for (const Json& one : found) {
      percent += one.value("percent", 0);
      if (one.value("percent", 100) > 20) places.push_back(brief(one));
    }
    EXPECT_TRUE(found.empty() || (percent > 85 && percent <= 102)) << percent;
    return places;
  };
  EXPECT_THAT(costs(20, {}), IsEmpty());
  EXPECT_THAT(costs(20, {"--costs", "--matches", "0"}),
              ElementsAre("1 note circuit_size -", "3 note costly -", "4 note costly -"));
}

TEST_F(CheckPlay, SaysWhyAGameGetsNoCircuit) {
  const Json report = check(folder.write("free.gdl", R"(role(a) goal(a, 100) legal(go) var steps : any = 0
    go :: steps += 1
    terminal :- steps = 3)"),
                            0);
  ASSERT_THAT(briefly(report), ElementsAre("1 note too_large -"));
  EXPECT_THAT(report.at("diagnostics").at(0).value("message", ""),
              HasSubstr("line 2: steps is added to with no bound"));
}

TEST_F(CheckPlay, TheSharedFilesThatFailOnlyInPlay) {
  if (!std::filesystem::exists(shared_folder())) GTEST_SKIP() << shared_folder() << " is absent";
  const std::vector<std::pair<std::string, std::string>> expected = {
      {"cases/goal-missing-for-one-role", "no_goal south"},
      {"corpus/invalid/HoldYourCourseII", "no_goal player"},
      {"corpus/invalid/ii_explodingbomb", "no_move random"},
      {"corpus/invalid/ii_stratego", "several_goals red"}};
  for (const auto& [name, fault] : expected) {
    const Json diagnostics = check(shared_folder() / (name + ".kif"), 1).at("diagnostics");
    const auto found =
        std::ranges::find_if(diagnostics, [](const Json& one) { return one.at("severity") == "error"; });
    ASSERT_NE(found, diagnostics.end()) << name;
    EXPECT_THAT(brief(*found), HasSubstr(fault));
    EXPECT_EQ(replay(*found).status, 1) << name;
  }
}

}  // namespace
}  // namespace ludex::test
