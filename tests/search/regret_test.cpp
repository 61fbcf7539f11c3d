#include <gmock/gmock.h>

#include "match/study/equilibrium.h"
#include "tests/app/run_command.h"
#include "tests/support/agents.h"
#include "tests/support/files.h"

namespace ludex::test {
namespace {

using testing::HasSubstr;

// Against random play, the first player can win 1/2 a chip and the second 5/12.
TEST(Exploitability, OfRandomPlayInKuhnPokerIsElevenTwentyFourths) {
  const Json found = run({"solve", "kuhn_poker", "--iterations", "0", "--json"}).json()["by_score"];
  EXPECT_NEAR(found["values"]["first"].get<double>(), 1.0 / 8, 1e-12);
  EXPECT_NEAR(found["best_responses"]["first"].get<double>(), 1.0 / 2, 1e-12);
  EXPECT_NEAR(found["best_responses"]["second"].get<double>(), 5.0 / 12, 1e-12);
  EXPECT_NEAR(found["exploitability"].get<double>(), 11.0 / 24, 1e-12);
}

TEST(Mccfr, NearsTheEquilibriumOfKuhnPoker) {
  const Equilibrium found = approach_equilibrium(*bundled("kuhn_poker").game, 2'000'000, 1);
  const regret::Appraisal in_chips = found.by_score.value_or(found.by_goal);
  EXPECT_EQ(found.information_sets, 12U);
  EXPECT_LT(in_chips.exploitability(), 0.005);
  EXPECT_NEAR(in_chips.values[0], -1.0 / 18, 0.005);
}

TEST(Mccfr, RefusesGamesThatItCannotSolve) {
  EXPECT_THAT(run({"solve", "pig", "--set", "target=10"}).err,
              HasSubstr("an exact measure walks every history"));
  EXPECT_THAT(run({"match", "magic", "mccfr", "random", "--engine", "relational"}).err,
              HasSubstr("private set-ups"));
}

// In every equilibrium the second player calls a bet with the middle card one time in three.
TEST(RegretAgents, CallWithTheMiddleCardOneTimeInThree) {
  TemporaryFolder folder;
  const std::string moves = folder.write("bet.moves", "((deal first 3)) ((deal second 2)) (bet)");
  for (const char* agent : {"mccfr", "oos"}) {
    const Json found = run({"analyze", "kuhn_poker", moves, "--agent", agent, "--iterations", "400000",
                            "--seed", "1", "--json"})
                           .json();
    ASSERT_EQ(found["moves"].size(), 2U);
    for (const Json& move : found["moves"])
      EXPECT_NEAR(move["probability"].get<double>(), move["move"] == "call" ? 1.0 / 3 : 2.0 / 3, 0.05)
          << agent;
  }
}

TEST(RegretAgents, SwitchDoors) {
  for (const char* agent : {"mccfr", "oos"})
    EXPECT_GE(series(Player(monty_hall, circuit_runners().front()), {agent}, 90, 3000).wins, 48U) << agent;
}

TEST(RegretAgents, MixEvenlyInRockPaperScissors) {
  for (const SearchReport::OfMove& move : think("oos", bundled("rock_paper_scissors"), 100'000).moves)
    EXPECT_NEAR(move.probability.value_or(0), 1.0 / 3, 0.03);
}

}  // namespace
}  // namespace ludex::test
