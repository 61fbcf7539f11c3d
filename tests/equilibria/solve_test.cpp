#include <fmt/format.h>
#include <gmock/gmock.h>

#include "tests/app/run_command.h"
#include "tests/equilibria/small_games.h"
#include "tests/support/agents.h"
#include "tests/support/files.h"

namespace ludex::test {
namespace {

using testing::HasSubstr;

class Solve : public testing::Test {
 protected:
  static Json json_of(std::vector<std::string> arguments) {
    arguments.emplace_back("--json");
    const Outcome outcome = run(arguments);
    EXPECT_EQ(outcome.status, 0) << outcome.err;
    return outcome.json();
  }

  // After the steps, by the saved strategy.
  double odds_of(const std::string& move, const std::string& game, const std::string& steps,
                 const std::string& role) {
    const Json found =
        json_of({"analyze", game, folder.write("so_far.moves", steps), "--agent", agent, "--role", role});
    for (const Json& listed : found["moves"]) {
      if (listed["move"] == move) return listed["probability"];
    }
    return -1;
  }

  TemporaryFolder folder;
  std::string saved = folder.path("saved.strategy");
  std::string agent = "strategy:file=" + saved;
};

// Against random play, the first player can win 1/2 a chip and the second 5/12.
TEST_F(Solve, MeasuresRandomPlayInKuhnPokerAtElevenTwentyFourths) {
  const Json found = json_of({"solve", "kuhn_poker", "--iterations", "0"})["by_score"];
  EXPECT_NEAR(found["values"]["first"], 1.0 / 8, 1e-12);
  EXPECT_NEAR(found["best_responses"]["first"], 1.0 / 2, 1e-12);
  EXPECT_NEAR(found["best_responses"]["second"], 5.0 / 12, 1e-12);
  EXPECT_NEAR(found["exploitability"], 11.0 / 24, 1e-12);
}

// In every equilibrium the second player calls a bet with the middle card one time in three.
TEST_F(Solve, FindsTheEquilibriumOfKuhnPoker) {
  const Json found = json_of({"solve", "kuhn_poker", "--target", "0.001", "--output", saved});
  EXPECT_EQ(found["information_sets"], 12);
  EXPECT_LE(found["exploitability"], 0.001);
  EXPECT_NEAR(found["by_score"]["values"]["first"], -1.0 / 18, 1e-4);
  EXPECT_NEAR(odds_of("call", "kuhn_poker", "((deal first 3)) ((deal second 2)) (bet)", "second"), 1.0 / 3,
              0.002);
}

TEST_F(Solve, FindsTheValueOfLeducPokerAndSavesIt) {
  const Json found = json_of({"solve", "leduc_poker", "--iterations", "700", "--output", saved});
  EXPECT_EQ(found["information_sets"], 936);
  EXPECT_EQ(found["iterations"], 700);
  EXPECT_NEAR(found["by_score"]["values"]["first"], -0.0856, 5e-5);
  EXPECT_LT(found["by_score"]["exploitability"], 0.001);
  const Json played = json_of({"exploit", "leduc_poker", agent, "--engine", "relational"});
  EXPECT_EQ(played["method"], "exact");
  EXPECT_NEAR(played["exploitability"], found["exploitability"], 1e-6);
}

TEST_F(Solve, WritesTheSameFileOnBothEngines) {
  for (const char* game : {"kuhn_poker", "rock_paper_scissors"}) {
    for (const char* engine : {"circuit", "relational"})
      json_of({"solve", game, "--iterations", "50", "--engine", engine, "--output", folder.path(engine)});
    EXPECT_EQ(folder.read("circuit"), folder.read("relational"));
  }
}

TEST_F(Solve, SwitchesDoors) {
  const Json found = json_of({"solve", folder.write("monty.kif", monty_hall)});
  EXPECT_NEAR(found["values"]["guest"], 200.0 / 3, 0.001);
}

// Row's 1 has the odds 2/5, which make the column's moves alike: 75 p = 50 (1 - p).
TEST_F(Solve, MixesInAStepOfBothPlayers) {
  const std::string game = folder.write("pennies.gdl", std::string(two_by_two) + R"(
    goal(row, 75) :- both(1, 1)  goal(row, 50) :- both(2, 2)  goal(row, 0) :- both(1, 2) | both(2, 1)
    goal(column, 100 - G) :- goal(row, G))");
  EXPECT_NEAR(json_of({"solve", game, "--output", saved})["values"]["row"], 30, 0.001);
  EXPECT_NEAR(odds_of("(take 1)", game, "", "row"), 0.4, 0.001);
}

TEST_F(Solve, DefectsInThePrisonersDilemma) {
  const std::string game = folder.write("dilemma.gdl", std::string(two_by_two) + R"(
    goal(row, 20 * pick(row) - 50 * pick(column) + 90)  goal(column, 20 * pick(column) - 50 * pick(row) + 90))");
  const Json found = json_of({"solve", game});
  EXPECT_NEAR(found["values"]["row"], 30, 0.01);
  EXPECT_NEAR(found["values"]["column"], 30, 0.01);
}

// In the equilibria of Szafron, Gibson and Sturtevant (2013), the second player loses 1/48 of a chip.
TEST_F(Solve, NearsAnEquilibriumOfKuhnPokerForThree) {
  const Json found = json_of({"solve", folder.write("three.gdl", kuhn_for_three), "--iterations", "2000"});
  EXPECT_EQ(found["information_sets"], 48);
  EXPECT_LT(found["by_score"]["exploitability"], 1e-3);
  EXPECT_NEAR(found["by_score"]["values"]["2"], -1.0 / 48, 1e-3);
}

TEST_F(Solve, GoesByStatesWhereNothingIsHidden) {
  const Json goofspiel = json_of({"solve", "goofspiel", "--set", "cards=4", "--target", "0.01"});
  EXPECT_LE(goofspiel["exploitability"], 0.01);
  EXPECT_NEAR(goofspiel["values"]["north"], 50, 0.02);

  // Of the 4,520 positions in which the game goes on, 222 have one move.
  const Json found = json_of({"solve", "tic_tac_toe", "--target", "0.01", "--output", saved});
  EXPECT_EQ(found["information_sets"], 4298);
  EXPECT_EQ(json_of({"match", "tic_tac_toe", agent, "random", "--games", "50", "--seed",
                     "1"})["agents"][0]["losses"],
            0);
}

// Quitting is so much better for the first player that only an error lets the second choose.
TEST_F(Solve, PlaysWellAfterABlunder) {
  const std::string game = folder.write("blunder.kif", R"((role a) (role b) (init (at 1))
    (<= (legal a quit) (true (at 1))) (<= (legal a on) (true (at 1))) (<= (legal b wait) (true (at 1)))
    (<= (legal a wait) (not (true (at 1))))
    (<= (legal b safe) (true (at 2))) (<= (legal b bold) (true (at 2)))
    (<= (legal b (try 1)) (true (at 3))) (<= (legal b (try 2)) (true (at 3))) (<= (legal b (try 3)) (true (at 3)))
    (<= (next (at 2)) (does a on)) (<= (next (at 3)) (does b bold)) (<= (sees b ?m) (does a ?m))
    (<= (next (end 90 10)) (does a quit)) (<= (next (end 50 50)) (does b safe))
    (<= (next (end 0 100)) (does b (try 1))) (<= (next (end 80 20)) (does b (try ?n)) (distinct ?n 1))
    (<= terminal (true (end ?a ?b))) (<= (goal a ?a) (true (end ?a ?b))) (<= (goal b ?b) (true (end ?a ?b))))");
  json_of({"solve", game, "--output", saved});
  EXPECT_GT(odds_of("bold", game, "(on wait)", "b"), 0.99);
}

TEST_F(Solve, RefusesGamesThatItCannotSolve) {
  EXPECT_THAT(run({"solve", "pig", "--set", "target=10"}).err,
              HasSubstr("an exact measure walks every history"));
  EXPECT_THAT(run({"solve", "magic", "--engine", "relational"}).err, HasSubstr("private set-ups"));
}

// With 22 roles and one round it has under 5,000,000 histories.
TEST_F(Solve, RefusesTooManyJointMovesBeforeItListsThem) {
  const std::string crowd = folder.write("crowd.gdl", R"(param roles = 2  param rounds = 3
    role(1..roles)
    var round : 0..rounds = 0
    phase voting by all { legal({yes, no})  yes :: round := round + 1  no :: round := round + 1 }
    terminal :- round = rounds
    goal(R, 50) :- role(R))");
  EXPECT_EQ(json_of({"solve", crowd, "--set", "roles=8"})["information_sets"], 24);
  for (const auto& [roles, rounds] : {std::pair(22, 1), {80, 3}}) {
    EXPECT_THAT(run({"solve", crowd, "--set", fmt::format("roles={}", roles), "--set",
                     fmt::format("rounds={}", rounds)})
                    .err,
                HasSubstr(fmt::format("this game of {} roles has over", roles)));
  }
}

TEST_F(Solve, OverwritesOnlyAStrategy) {
  const std::string rules = folder.write("monty.kif", monty_hall);
  EXPECT_THAT(run({"solve", rules, "--output", rules}).err, HasSubstr("is not a strategy"));
  EXPECT_EQ(folder.read("monty.kif"), monty_hall);
  EXPECT_THAT(run({"solve", rules, "--output", folder.path("no/file")}).err, HasSubstr("no such folder"));
  for (int time = 0; time < 2; ++time) EXPECT_EQ(run({"solve", rules, "--output", saved}).status, 0);
}

TEST_F(Solve, RefusesAStrategyThatIsDamagedOrForOtherRules) {
  json_of({"solve", "rock_paper_scissors", "--output", saved});
  const std::string whole = folder.read("saved.strategy");
  int files = 0;
  const auto refusal = [&](const std::string& old, const std::string& replacement) {
    std::string text = whole;
    text.replace(text.find(old), old.size(), replacement);
    return run({"match", "rock_paper_scissors",
                "strategy:" + folder.write(fmt::format("{}.strategy", ++files), text), "random"})
        .err;
  };
  EXPECT_EQ(refusal("\n", "\r\n"), "");
  EXPECT_THAT(refusal("strategy 1", "strategy 2"), HasSubstr("reads only up to 1"));
  EXPECT_THAT(refusal("strategy 1", "book 1"), HasSubstr("this is not a strategy"));
  EXPECT_THAT(refusal("0.3", "0.4"),
              HasSubstr(":3: the strategy is damaged: these probabilities add up to 1.1"));
  EXPECT_THAT(refusal("rock", "rick"), HasSubstr("do not match this checksum"));
  EXPECT_THAT(refusal(whole.substr(whole.find("\nend")), ""), HasSubstr("it stops here"));
  EXPECT_THAT(run({"match", "rock_paper_scissors", "--set", "rounds=2", agent, "random"}).err,
              HasSubstr("it was made with rounds=1, and this game has rounds=2"));
  EXPECT_THAT(run({"match", "kuhn_poker", agent, "random"}).err, HasSubstr("is for another game"));
  EXPECT_THAT(run({"match", "kuhn_poker", "strategy", "random"}).err, HasSubstr("it needs file=FILE"));
}

}  // namespace
}  // namespace ludex::test
