#include <gtest/gtest.h>

#include "tests/support/agents.h"
#include "tests/support/files.h"

namespace ludex::test {
namespace {

// Each player in turn takes a free token, and the first to hold two has won.
constexpr std::string_view tokens = R"(
  (role a) (role b) (rival a b) (rival b a) (init (turn a)) (<= ($acts ?r) (true (turn ?r)))
  (<= (taken ?n) (true (has ?r ?n)))
  (<= (legal ?r ?n) (role ?r) ($between 1 5 ?n) (not (taken ?n)))
  (<= (next (has ?r ?n)) (or (does ?r ?n) (true (has ?r ?n))))
  (<= (next (turn ?s)) (true (turn ?r)) (rival ?r ?s))
  (<= (won ?r) (true (has ?r ?m)) (true (has ?r ?n)) (distinct ?m ?n))
  (<= (goal ?r 80) (won ?r)) (<= (goal ?r 0) (role ?r) (not (won ?r))))";

TEST(ConstantSum, IsProvedOverAStepWhereBothCouldSeemToHaveWon) {
  for (const Runner& runner : both_engines()) {
    const Player player(std::string(tokens) + "(<= terminal (won ?r))", runner);
    EXPECT_EQ(player.game->constant_sum(), 80) << runner;
    EXPECT_EQ(player.game->traits().highest_goal(0), 80);
  }
}

TEST(ConstantSum, IsNotClaimedWhereBothCanWin) {
  for (const Runner& runner : both_engines()) {
    const Player player(std::string(tokens) + "(<= terminal (won b)) (<= terminal (won a) (taken 5))",
                        runner);
    EXPECT_EQ(player.game->constant_sum(), std::nullopt) << runner;
  }
}

TEST(ConstantSum, IsProvedOfTheBundledBoardGames) {
  for (const char* name : {"tic_tac_toe", "connect_four", "reversi", "breakthrough", "tron"})
    EXPECT_EQ(bundled(name).game->constant_sum(), 100) << name;
  EXPECT_EQ(bundled("hex", {{"size", "5"}}).game->constant_sum(), 100);
  EXPECT_EQ(bundled("pig", {{"target", "10"}}).game->constant_sum(), 100);
  EXPECT_EQ(bundled("peg_solitaire").game->constant_sum(), std::nullopt);
}

TEST(ConstantSum, IsProvedOfPublicGamesOnBothEngines) {
  for (const std::string name : {"ticTacToe", "nim1", "connectFour", "reversi"}) {
    const std::filesystem::path path = shared_folder() / "corpus/gdl" / (name + ".kif");
    if (!std::filesystem::exists(path)) GTEST_SKIP() << "there is no " << path;
    const auto program = gdl::load_rules(gdl::Source::read(path), gdl::Notation::automatic);
    for (const Runner& runner : both_engines())
      EXPECT_EQ(Player(program, runner).game->constant_sum(), 100) << name << ' ' << runner;
  }
}

}  // namespace
}  // namespace ludex::test
