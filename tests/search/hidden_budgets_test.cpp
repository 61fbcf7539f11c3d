#include <fmt/format.h>
#include <gmock/gmock.h>

#include "search/random_games.h"
#include "tests/support/agents.h"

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

// The middle budget has room to list the game, and only the measurement shows that it was too little.
TEST(AutoUnderHiddenInformation, PlaysNoStrategyThatIsStillExploitable) {
  const Player player = bundled("leduc_poker");
  EXPECT_THAT(note_of_auto(player, 5000), HasSubstr("by ismcts"));
  EXPECT_THAT(note_of_auto(player, 14'000), HasSubstr("by ismcts"));
  EXPECT_THAT(note_of_auto(player, 20'000), HasSubstr("by discounted CFR"));
}

}  // namespace
}  // namespace ludex::test
