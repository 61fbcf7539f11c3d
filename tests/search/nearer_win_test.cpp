#include <fmt/format.h>
#include <gtest/gtest.h>

#include "tests/support/agents.h"

namespace ludex::test {
namespace {

// `me` ends the game by walking from 0 to 8, and may also go back or wait, so the shortest game has 15 steps.
// `you` adds to a tally that it keeps modulo `states`, which makes the game as large as is wanted.
std::string corridor_paying(int mine, int yours, int states = 1) {
  return fmt::format(R"(
    (role me) (role you) (init (at 0)) (init (turn me)) (init (tally 0)) (<= ($acts ?r) (true (turn ?r)))
    (<= (next (turn you)) (true (turn me))) (<= (next (turn me)) (true (turn you)))
    (legal me wait) (legal me on) (<= (legal me back) (not (true (at 0)))) (legal you 0) (legal you 1)
    (<= (next (at ?m)) (true (at ?n)) (does me on) ($less ?n 8) ($add ?n 1 ?m))
    (<= (next (at ?m)) (true (at ?n)) (does me back) ($less 0 ?n) ($subtract ?n 1 ?m))
    (<= (next (at ?n)) (true (at ?n)) (not (does me on)) (not (does me back)))
    (<= (next (tally ?t)) (true (tally ?t)) (true (turn me)))
    (<= (next (tally ?u)) (true (tally ?t)) (does you ?d) ($multiply ?t 2 ?e) ($add ?e ?d ?f) ($modulo ?f {} ?u))
    (<= terminal (true (at 8))) (goal me {}) (goal you {}))",
                     states, mine, yours);
}

double mean_steps(const Player& player, const std::string& spec, std::uint64_t iterations) {
  constexpr int games = 3;
  double steps = 0;
  for (int seed = 0; seed < games; ++seed) {
    std::vector<std::unique_ptr<Agent>> agents;
    for (Role role = 0; role < player.game->role_count(); ++role)
      agents.push_back(
          AgentSpec(role == 0 ? spec : "random").create({*player.game, role, seed + 100 * role}));
    TimeControl control;
    control.iterations = iterations;
    Random chance(seed);
    MatchRecord record;
    play_match(*player.machine, agents, control, chance, record);
    steps += static_cast<double>(record.moves.size());
  }
  return steps / games;
}

// Random play takes over 200 steps.
TEST(NearerWin, IsPreferredByEveryAgent) {
  for (const auto& [mine, yours] : {std::pair(100, 0), {100, 100}, {40, 60}}) {
    const Player player(corridor_paying(mine, yours), circuit_runners().front());
    for (const char* agent : {"mcts", "mcts:transpositions=1", "mcts:solver=0", "mcts:amaf=grave", "auto",
                              "alphabeta", "mtdf", "greedy", "alphabeta:opponents=maxn"})
      EXPECT_LE(mean_steps(player, agent, 200), 21) << agent << " for " << mine << ':' << yours;
    EXPECT_LE(mean_steps(player, "flat", 1600), 21);
  }
}

TEST(NearerWin, IsPreferredInAGameTooLargeToSolve) {
  const Player player(corridor_paying(100, 0, 1024), circuit_runners().front());
  for (const char* agent : {"auto", "mcts"}) EXPECT_LE(mean_steps(player, agent, 200), 21) << agent;
}

TEST(NearerWin, IsTakenWhereTheRulesNameAGoalThatCannotBeReached) {
  const Player player(corridor_paying(80, 20) + "(<= (goal me 100) (true (at 9)))",
                      circuit_runners().front());
  for (const char* agent : {"mcts", "mcts:transpositions=1", "auto"})
    EXPECT_LE(mean_steps(player, agent, 200), 21) << agent;
  for (const char* agent : {"alphabeta", "alphabeta:leaves=none"})
    EXPECT_LE(mean_steps(player, agent, 2000), 21) << agent;
}

// With so few playouts, some state on the way looks nearer to the end than the next does.
TEST(NearerWin, IsNotPutOffForEverByLuckyPlayouts) {
  const Player player(corridor_paying(100, 0), circuit_runners().front());
  for (const char* agent : {"greedy:playouts=1", "alphabeta:depth=2,playouts=1", "minimax:playouts=1"})
    EXPECT_LE(mean_steps(player, agent, 10), 200) << agent;
}

TEST(NearerWin, IsPreferredOnTheRelationalEngine) {
  EXPECT_LE(mean_steps(Player(corridor_paying(100, 0)), "mcts:transpositions=1", 100), 30);
}

TEST(NearerWin, IsPreferredInAPuzzle) {
  const Player player(R"(
    (role me) (init (at 0)) (init (mood 0)) (legal me on) (<= (legal me (wait ?k)) ($between 1 3 ?k))
    (<= (next (at ?m)) (true (at ?n)) (does me on) ($less ?n 8) ($add ?n 1 ?m))
    (<= (next (at ?n)) (true (at ?n)) (does me (wait ?k))) (<= (next (mood ?k)) (does me (wait ?k)))
    (<= terminal (true (at 8))) (goal me 100))",
                      circuit_runners().front());
  EXPECT_EQ(mean_steps(player, "auto", 2000), 8);
}

}  // namespace
}  // namespace ludex::test
