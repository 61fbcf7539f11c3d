#include <gmock/gmock.h>

#include "search/agent_spec.h"
#include "tests/app/run_command.h"
#include "tests/support/files.h"

namespace ludex::test {
namespace {

using testing::HasSubstr;

TEST(Analyze, ProvesTicTacToeADrawByDefault) {
  const Json found = run({"analyze", "tic_tac_toe", "--iterations", "1000000", "--json"}).json();
  EXPECT_EQ(found["solved"], true);
  EXPECT_EQ(found["value"], 50);
  EXPECT_EQ(found["moves"].size(), 9U);
  EXPECT_EQ(found["moves"][0]["move"], found["move"]);
  EXPECT_GT(found["nodes"], 100);
}

TEST(Analyze, ValuesAPositionForEitherRole) {
  TemporaryFolder folder;
  const std::string moves =
      folder.write("fork.moves", "((mark 1 1))\n((mark 1 2))\n((mark 2 2))\n((mark 3 3))\n");
  for (const std::string agent : {"auto", "mcts", "alphabeta"}) {
    const std::vector<std::string> command = {"analyze", "tic_tac_toe",  moves,   "--agent",
                                              agent,     "--iterations", "50000", "--json"};
    const Json mover = run(command).json();
    EXPECT_EQ(mover["role"], "x");
    EXPECT_EQ(mover["value"], 100);
    EXPECT_THAT(mover["move"], testing::AnyOf("(mark 2 1)", "(mark 3 1)"));
    EXPECT_EQ(mover["main_line"][0], "(" + mover["move"].get<std::string>() + ")");

    std::vector<std::string> for_the_other = command;
    for_the_other.insert(for_the_other.end(), {"--role", "O"});
    const Json other = run(for_the_other).json();
    EXPECT_EQ(other["value"], 0) << agent;
    EXPECT_EQ(other["solved"], true);
    EXPECT_TRUE(other["move"].is_null());
  }
  const Outcome text = run({"analyze", "tic_tac_toe", moves, "--iterations", "50000"});
  EXPECT_THAT(text.out, testing::AllOf(HasSubstr("value 100.0 (proved)"), HasSubstr("main line: ((mark")));
}

TEST(Analyze, GivesTheGoalWhenTheGameIsOver) {
  TemporaryFolder folder;
  const std::string moves =
      folder.write("won.moves", "((mark 1 1))((mark 2 1))((mark 1 2))((mark 2 2))((mark 1 3))");
  EXPECT_EQ(run({"analyze", "tic_tac_toe", moves}).out, "The game is over, and x has goal 100.\n");
}

TEST(Analyze, RefusesAnUnknownRoleOrAgent) {
  const Outcome role = run({"analyze", "tic_tac_toe", "--role", "z"});
  EXPECT_EQ(role.status, 2);
  EXPECT_THAT(role.err, HasSubstr("there is no player 'z'; the players are x, o"));
  const Outcome agent = run({"analyze", "tic_tac_toe", "--agent", "mcts:select=best"});
  EXPECT_EQ(agent.status, 2);
  EXPECT_THAT(agent.err, HasSubstr("select must be one of ucb1, ucb1_tuned"));
}

TEST(Analyze, SolvesTheCorpussNimGames) {
  if (!std::filesystem::exists(shared_folder() / "corpus")) GTEST_SKIP() << "no corpus";
  // By Bouton's rule, from the heaps 1 5 4 2, 11 12 15 25 and 12 12 20 20; the last is played to lose.
  for (const auto& [name, value] : {std::pair("nim1", 100), {"nim3", 100}, {"nim4", 0}}) {
    const std::string game = shared_folder() / "corpus" / "gdl" / (std::string(name) + ".kif");
    const Json found = run({"analyze", game, "--iterations", "1000000000", "--json"}).json();
    EXPECT_EQ(found["solved"], true) << name;
    EXPECT_EQ(found["value"], value) << name;
  }
}

TEST(Agents, ListsEveryAgentWithItsOptionsAndGames) {
  const Json agents = run({"agents", "--json"}).json()["agents"];
  ASSERT_EQ(agents.size(), agent_kinds().size());
  for (const Json& agent : agents) EXPECT_NE(agent["suits"], "");
  const std::string mcts = run({"agents", "MCTS"}).out;
  EXPECT_THAT(mcts, testing::AllOf(HasSubstr("lanes=512"), HasSubstr("one of off, amaf, rave, grave")));
  EXPECT_THAT(mcts, testing::Not(HasSubstr("alphabeta")));
  EXPECT_EQ(run({"agents", "nobody"}).status, 2);
}

}  // namespace
}  // namespace ludex::test
