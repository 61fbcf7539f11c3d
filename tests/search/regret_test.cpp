#include <gmock/gmock.h>

#include "match/study/equilibrium.h"
#include "search/regret/outcome_sampling.h"
#include "tests/app/run_command.h"
#include "tests/support/agents.h"
#include "tests/support/files.h"

namespace ludex::test {
namespace {

using testing::HasSubstr;

// By the score, or else the goal.
regret::Appraisal after_mccfr(const Player& player, std::uint64_t iterations, std::uint64_t seed) {
  constexpr std::uint64_t iterations_at_once = 1U << 14U;
  const Game& game = *player.game;
  regret::Strategy strategy(std::size_t{1} << 30U);
  regret::OutcomeSampling sampling(game, {}, strategy, Random(seed));
  for (std::uint64_t done = 0; done < iterations;)
    done += sampling.train(game.initial_state(), {}, {{}, std::min(iterations - done, iterations_at_once)});
  const regret::GameGraph graph = regret::graph_of(game);
  regret::Profile profile = graph.random_play;
  for (const regret::GameGraph::Set& set : graph.sets)
    std::ranges::copy(strategy.average(set.known, graph.moves_of(set)), profile.begin() + set.first);
  const Appraisals found = appraisals_of(profile, graph, game.traits());
  return found.by_score.value_or(found.by_goal);
}

double mean_exploitability(const Player& player, std::uint64_t iterations, int seeds) {
  double sum = 0;
  for (int seed = 1; seed <= seeds; ++seed) sum += after_mccfr(player, iterations, seed).exploitability();
  return sum / seeds;
}

TEST(Mccfr, NearsTheEquilibriumOfKuhnPoker) {
  const regret::Appraisal in_chips = after_mccfr(bundled("kuhn_poker"), 2'000'000, 1);
  EXPECT_LT(in_chips.exploitability(), 0.005);
  EXPECT_NEAR(in_chips.values[0], -1.0 / 18, 0.005);
}

// Textbook outcome sampling averages 0.055 and 0.011.
TEST(MccfrBatches, KeepUpWithTheTextbookInRockPaperScissors) {
  const Player player = bundled("rock_paper_scissors", {{"rounds", "1"}});
  EXPECT_LT(mean_exploitability(player, 2000, 16), 0.07);
  EXPECT_LT(mean_exploitability(player, 50'000, 6), 0.016);
}

// The bounds are its averages.
TEST(MccfrBatches, BeatTheTextbookInPoker) {
  const Player kuhn = bundled("kuhn_poker");
  EXPECT_LT(mean_exploitability(kuhn, 200, 16), 0.24);
  EXPECT_LT(mean_exploitability(kuhn, 10'000, 6), 0.037);
  EXPECT_LT(mean_exploitability(bundled("leduc_poker"), 20'000, 4), 1.15);
}

TEST(Mccfr, RefusesGamesThatItCannotSolve) {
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
