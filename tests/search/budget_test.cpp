#include <gtest/gtest.h>

#include "search/mcts/batch_size.h"
#include "tests/support/agents.h"

namespace ludex::test {
namespace {

TEST(Batches, FillTheLanesOnceTheBudgetAndTheTreeAllow) {
  EXPECT_EQ(descents_in_batch(64, {{}, 100}, 50, 7), 1U);
  EXPECT_EQ(descents_in_batch(64, {{}, 1024}, 500, 7, 256), 4U);
  EXPECT_EQ(descents_in_batch(64, {{}, 100'000}, 500, 7), 64U);
  EXPECT_EQ(descents_in_batch(64, {}, 0, 7), 7U);
  EXPECT_EQ(descents_in_batch(64, {}, 500, 7), 64U);
}

// With 64 leaves in every batch it loses most games.
TEST(Batches, LeaveMctsAsStrongAsSingleDescentsOnASmallBudget) {
  const Player player = bundled("connect_four");
  EXPECT_GT(series(player, {"mcts:solver=0", "mcts:solver=0,leaves=1"}, 60, 512).mean_goal(), 37);
}

TEST(Reports, CountThePlayoutsThatValuedTheLeavesOfOneSearch) {
  const Player player = bundled("hex", {{"size", "5"}});
  EXPECT_EQ(think("greedy:playouts=10", player, 256).playouts, 250U);
  const std::unique_ptr<Agent> agent = AgentSpec("alphabeta:depth=1,table=0").create({*player.game});
  for (int search = 0; search < 2; ++search)
    EXPECT_EQ(ask(*agent, player, player.after({}), 0).playouts, 25U * 256);
  EXPECT_EQ(think("alphabeta:leaves=none", player, 256).playouts, 0U);
}

}  // namespace
}  // namespace ludex::test
