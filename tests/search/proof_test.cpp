// What an agent calls solved or proved is so.
#include <fmt/format.h>
#include <gmock/gmock.h>

#include "tests/support/agents.h"
#include "tests/support/files.h"
#include "tests/support/property.h"
#include "tests/support/tree_games.h"

namespace ludex::test {
namespace {

// `me` settles for half or trusts `you`, who takes 60 or turns a dial to 7 eight times running. What that
// pays is left to (prize ME YOU), and no random game will see it.
constexpr std::string_view combination_lock = R"(
  (role me) (role you) (init start) (<= ($acts me) (true start)) (<= ($acts you) (true (right ?n)))
  (legal me settle) (legal me trust) (<= (legal you ?n) ($between 0 9 ?n))
  (<= (next (paid 50 50)) (does me settle)) (<= (next (right 0)) (does me trust))
  (<= (next (right ?m)) (does you 7) (true (right ?n)) ($less ?n 7) ($add ?n 1 ?m))
  (<= (next (paid ?a ?b)) (does you 7) (true (right 7)) (prize ?a ?b))
  (<= (next (paid 40 60)) (does you ?n) (distinct ?n 7))
  (<= terminal (true (paid ?a ?b)))
  (<= (goal me ?a) (true (paid ?a ?b))) (<= (goal you ?b) (true (paid ?a ?b))))";

TEST(Proofs, DoNotRestOnTheSumOfTheEndingsSeen) {
  for (const Runner& runner : both_engines()) {
    const Player player(std::string(combination_lock) + "(prize 100 100)", runner);
    for (const char* agent : {"auto", "mcts", "mcts:transpositions=1", "alphabeta:opponents=maxn"}) {
      const Verdict verdict = think(agent, player, 20'000);
      EXPECT_EQ(verdict.move, "trust") << agent;
      EXPECT_EQ(verdict.value, 100) << agent;
      EXPECT_TRUE(verdict.solved) << agent;
    }
    for (const char* agent : {"minimax", "alphabeta", "negascout", "mtdf", "expectimax:every_move"}) {
      const Verdict verdict = think(agent, player, 20'000);
      EXPECT_FALSE(verdict.solved) << agent;
      for (const SearchReport::OfMove& move : verdict.moves) EXPECT_FALSE(move.proved) << agent;
    }
  }
}

// Ten coins are shared out one at a time. That the two purses add up is more than the rules' proof can see.
constexpr std::string_view purses = R"(
  (role a) (role b) (rival a b) (rival b a) (init (turn a)) (init (left 10)) (init (has a 0)) (init (has b 0))
  (<= ($acts ?r) (true (turn ?r))) (<= (next (turn ?s)) (true (turn ?r)) (rival ?r ?s))
  (<= (legal ?r keep) (role ?r)) (<= (legal ?r give) (role ?r))
  (<= (gets ?r) (does ?r keep)) (<= (gets ?s) (does ?r give) (rival ?r ?s))
  (<= (next (has ?r ?m)) (true (has ?r ?n)) (gets ?r) ($less ?n 100) ($add ?n 10 ?m))
  (<= (next (has ?r ?n)) (true (has ?r ?n)) (not (gets ?r)))
  (<= (next (left ?m)) (true (left ?n)) ($less 0 ?n) ($subtract ?n 1 ?m))
  (<= terminal (true (left 0))) (<= (goal ?r ?n) (true (has ?r ?n))))";

TEST(Proofs, ShowAConstantSumByExhaustionWhereTheRulesDoNot) {
  for (const Runner& runner : both_engines()) {
    const Player player(purses, runner);
    ASSERT_EQ(player.game->constant_sum(), std::nullopt);
    for (const char* agent : {"auto", "alphabeta:leaves=none", "mcts:transpositions=1"}) {
      const Verdict verdict = think(agent, player, 20'000);
      EXPECT_EQ(verdict.value, 50) << agent;
      EXPECT_TRUE(verdict.solved) << agent;
    }
    const Verdict hurried =
        think("alphabeta:leaves=none", player, think("alphabeta:leaves=none", player, 20'000).nodes - 1);
    EXPECT_EQ(hurried.value, 50);
    EXPECT_FALSE(hurried.solved);
    EXPECT_THAT(hurried.note, testing::HasSubstr("constant sum, which is not proved"));
  }
}

TEST(Proofs, OfOnesOwnHighestGoalNeedNoConstantSum) {
  // The other's goal depends on the last move, and the game need never end.
  const Player player(R"(
    (role me) (role you) (init (at 0)) (legal me stay) (legal me on) (legal me off) (legal you wait)
    (<= (next (at ?n)) (true (at ?n)) (does me stay))
    (<= (next (at ?m)) (true (at ?n)) (not (does me stay)) ($less ?n 2) ($add ?n 1 ?m))
    (<= (next kind) (does me on)) (<= terminal (true (at 2)))
    (goal me 70) (<= (goal you 90) (true kind)) (<= (goal you 10) (not (true kind))))");
  const Verdict verdict = think("mcts", player, 1000);
  EXPECT_TRUE(verdict.solved);
  EXPECT_EQ(verdict.value, 70);
  EXPECT_NE(verdict.move, "stay");
}

TEST(Proofs, SolveTicTacToeOnBothEngines) {
  for (const Runner& runner : both_engines()) {
    const Player player(ruleset("tic_tac_toe"), runner);
    for (const char* agent : {"alphabeta:leaves=none", "mcts:transpositions=1"}) {
      const Verdict verdict = ask(agent, player, {"(mark 2 2) noop"}, 1, {{}, 100'000});
      EXPECT_TRUE(verdict.solved) << agent;
      EXPECT_EQ(verdict.value, 50) << agent;
    }
  }
}

void check_claims(const TreeShape& shape) {
  constexpr std::size_t to_the_end = 40;
  const std::string rules = generate_tree_game(shape);
  const Player player(rules, pick_from(both_engines()));
  const Role role = pick(shape.players);
  const double value = BruteForce(*player.machine).max_n(player.game->initial_state(), to_the_end)[role];
  for (const std::string agent : {"mcts", "mcts:transpositions=1", "auto", "expectimax:leaves=none"}) {
    for (const std::uint64_t iterations : {15, 60, 20'000}) {
      const Verdict verdict = ask(agent, player, {}, role, {{}, iterations});
      const std::string which = fmt::format("{} for role {} at {} in\n{}", agent, role, iterations, rules);
      if (verdict.solved) demand(std::abs(*verdict.value - value) < 0.01, "a false proof by " + which);
      if (iterations > 60 && agent == "mcts:transpositions=1" && !shape.chance)
        demand(verdict.solved, "no proof by " + which);
    }
  }
}

TEST(Proofs, AgreeWithBackwardInduction) {
  for_all(60, [] { check_claims({.players = 1 + pick(3), .constant_sum = one_in(3)}); });
}

// Rounding may break a tie between means either way, which matters only without a constant sum.
TEST(Proofs, AgreeWithBackwardInductionThroughChance) {
  for_all(20, [] { check_claims({.players = 1 + pick(2), .chance = true}); });
}

}  // namespace
}  // namespace ludex::test
