#include <gtest/gtest.h>

#include "tests/support/agents.h"
#include "tests/support/files.h"

namespace ludex::test {
namespace {

// Threads share a tree only against a clock. This one never runs out.
Verdict think_together(const std::string& spec, const Player& player, std::uint64_t iterations) {
  const std::unique_ptr<Agent> agent = AgentSpec(spec).create({*player.game, 0, 1, 4});
  return ask(*agent, player, player.game->initial_state(), 0, {Deadline::after(Seconds(3600)), iterations});
}

std::uint64_t visits_in(const Verdict& verdict) {
  std::uint64_t visits = 0;
  for (const SearchReport::OfMove& move : verdict.moves) visits += move.visits;
  return visits;
}

TEST(SharedTree, CountsEveryIterationOnce) {
  const Player player = bundled("connect_four");
  for (const char* spec : {"mcts", "mcts:transpositions=1,memory=1", "mcts:amaf=grave,mast=1",
                           "mcts:select=puct", "ismcts", "ismcts:mast=1,memory=1"}) {
    const Verdict verdict = think_together(spec, player, 20'000);
    EXPECT_EQ(visits_in(verdict), 20'000U) << spec;
    EXPECT_GT(verdict.value, 50) << spec;
  }
}

// Four trees would each have to make the whole proof.
TEST(SharedTree, SharesTheWorkOfAProof) {
  const Player player(ruleset("tic_tac_toe"), circuit_runners().front());
  const Verdict alone = think("mcts:transpositions=1", player, 1'000'000);
  const Verdict together = think_together("mcts:transpositions=1", player, 3 * visits_in(alone));
  EXPECT_TRUE(together.solved);
  EXPECT_EQ(together.value, 50);
}

TEST(SharedTree, ProvesValuesThroughChanceAndForThreePlayers) {
  const Player player(R"(
    (role a) (role b) (role c) (role random) (init (step 0)) (init (sum 0))
    (turn 0 a) (turn 1 random) (turn 2 b) (turn 3 c) (turn 4 random) (turn 5 a) (turn 6 b)
    (<= ($acts ?r) (true (step ?s)) (turn ?s ?r)) (<= (legal ?r ?n) (role ?r) ($between 1 3 ?n))
    (<= (next (step ?t)) (true (step ?s)) ($less ?s 7) ($add ?s 1 ?t))
    (<= (next (sum ?t)) (true (sum ?s)) ($less ?s 19) (does ?r ?n) ($add ?s ?n ?t))
    (<= terminal (true (step 7)))
    (<= (goal a ?s) (true (sum ?s))) (<= (goal c ?s) (true (sum ?s)))
    (<= (goal b ?g) (true (sum ?s)) ($subtract 50 ?s ?g)))",
                      circuit_runners().front());
  for (const char* spec : {"mcts", "mcts:transpositions=1"}) {
    const Verdict verdict = think_together(spec, player, 1'000'000);
    EXPECT_TRUE(verdict.solved) << spec;
    EXPECT_NEAR(verdict.value.value_or(0), 3 + 2 + 1 + 3 + 2 + 3 + 1, 1e-3) << spec;
  }
}

}  // namespace
}  // namespace ludex::test
