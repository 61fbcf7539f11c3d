#include <fmt/format.h>
#include <gmock/gmock.h>

#include "match/study/equilibrium.h"
#include "search/random_games.h"
#include "tests/app/run_command.h"
#include "tests/support/agents.h"
#include "tests/support/files.h"

namespace ludex::test {
namespace {

using testing::HasSubstr;

TEST(IsmctsBatches, LeaveASmallBudgetItsTree) {
  const Player player = bundled("phantom_tic_tac_toe");
  for (const std::uint64_t iterations : {64, 256, 2048}) {
    const auto nodes_over_seeds = [&](const char* spec) {
      std::uint64_t nodes = 0;
      for (std::uint64_t seed = 0; seed < 8; ++seed)
        nodes += ask(*AgentSpec(spec).create({*player.game, 0, seed}), player, player.after({}), 0,
                     {{}, iterations})
                     .nodes;
      return nodes;
    };
    EXPECT_GT(nodes_over_seeds("ismcts"), nodes_over_seeds("ismcts:leaves=1") * 9 / 10) << iterations;
  }
}

TEST(IsmctsBatches, FillTheLanesOnALargeBudget) {
  const Player player = bundled("phantom_tic_tac_toe");
  const Verdict full = think(fmt::format("ismcts:leaves={}", player.game->lanes() / 4), player, 20'000);
  const Verdict usual = think("ismcts", player, 20'000);
  EXPECT_EQ(usual.nodes, full.nodes);
  EXPECT_EQ(usual.value, full.value);
}

// By the score, or else the goal.
double mean_exploitability(const Player& player, std::uint64_t iterations, int seeds) {
  double sum = 0;
  for (int seed = 1; seed <= seeds; ++seed) {
    const Equilibrium found = approach_equilibrium(*player.game, iterations, seed);
    sum += found.by_score.value_or(found.by_goal).exploitability();
  }
  return sum / seeds;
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

// Leduc poker's first move, after any deal.
std::string note_of_auto(const Player& player, std::uint64_t iterations) {
  const std::unique_ptr<Agent> agent = AgentSpec("auto").create({*player.game});
  Random random(1);
  const auto deal = random_game(*player.machine, player.game->initial_state(), 2, random, Percepts::report);
  for (std::size_t step = 0; step < 2; ++step)
    agent->observe(observation_of(player.game->traits(), 0, deal[step].moves, deal[step + 1].percepts));
  agent->choose({deal.back().position.choices[0].moves}, {{}, iterations});
  return agent->report().note;
}

// The larger budget has room to train, and only the measurement shows that it was too little.
TEST(AutoUnderHiddenInformation, PlaysNoStrategyThatIsStillExploitable) {
  const Player player = bundled("leduc_poker");
  EXPECT_THAT(note_of_auto(player, 20'000), HasSubstr("by ismcts"));
  EXPECT_THAT(note_of_auto(player, 170'000), HasSubstr("by ismcts"));
}

// With 8 roles it is not far over the limit, and with 22 and one round it has under 5,000,000 histories.
TEST(Solve, RefusesTooManyJointMovesBeforeItListsThem) {
  TemporaryFolder folder;
  const std::string crowd = folder.write("crowd.gdl", R"(param roles = 2  param rounds = 3
    role(1..roles)
    var round : 0..rounds = 0
    phase voting by all { legal({yes, no})  yes :: round := round + 1  no :: round := round + 1 }
    terminal :- round = rounds
    goal(R, 50) :- role(R))");
  EXPECT_EQ(run({"solve", crowd, "--iterations", "10"}).status, 0);
  for (const auto& [roles, rounds] : {std::pair(8, 3), {22, 1}, {80, 3}}) {
    EXPECT_THAT(run({"solve", crowd, "--set", fmt::format("roles={}", roles), "--set",
                     fmt::format("rounds={}", rounds)})
                    .err,
                HasSubstr(fmt::format("this game of {} roles has over", roles)));
  }
}

}  // namespace
}  // namespace ludex::test
