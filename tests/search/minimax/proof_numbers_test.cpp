#include <fmt/format.h>
#include <gmock/gmock.h>

#include "interpreter/random_moves.h"
#include "search/proof/proof_search.h"
#include "tests/support/agents.h"
#include "tests/support/game_generator.h"
#include "tests/support/line_games.h"
#include "tests/support/property.h"
#include "tests/support/tree_games.h"

namespace ludex::test {
namespace {

struct Proving {
  explicit Proving(const Player& player, Role role = 0, SearchAids::Wanted wanted = {})
      : aids(*player.game, wanted), search(*player.machine, role, table, aids, sums) {
    search.start({});
  }

  SearchAids aids;
  GoalSums sums;
  proof::ProofTable table{0};
  proof::ProofSearch search;
};

// Returns how many of the games it declined.
int check_proofs(int cases, const std::function<std::string()>& generate) {
  int declined = 0;
  for_all(cases, [&] {
    const std::string rules = generate();
    const Player player(rules, both_engines()[one_in(4) ? 0 : 1]);
    const State& start = player.game->initial_state();
    const Role role = pick(player.game->role_count());
    BruteForce truth(*player.machine);
    Proving proving(player, role, {one_in(2), one_in(2)});
    try {
      const double value = truth.paranoid(start, role, 1000);
      std::vector<int> goals = player.game->traits().possible_goals(role);
      shuffle(goals);
      for (const int goal : goals) {
        const proof::GoalProof proof = proving.search.decide(start, goal);
        demand(proof.is_reached ? goal <= proof.bound && proof.bound <= value
                                : value <= proof.bound && proof.bound < goal,
               fmt::format("the value for role {} is {}, against a proof on {} in\n{}", role, value, goal,
                           rules));
      }
    } catch (const proof::ProofSearch::Unsuitable&) {
      ++declined;
    }
  });
  return declined;
}

int check_proofs(int cases, const TreeShape& shape) {
  return check_proofs(cases, [&] { return generate_tree_game(shape); });
}

TEST(ProofNumbers, DecideEachGoalAsBruteForceDoes) {
  EXPECT_EQ(check_proofs(40, TreeShape{}), 0);
  EXPECT_EQ(check_proofs(20, {.players = 3}), 0);
  EXPECT_EQ(check_proofs(12, generate_line_game), 0);
}

TEST(ProofNumbers, DeclineStepsInWhichTwoRolesChoose) {
  EXPECT_GT(check_proofs(20, {.simultaneous = true}), 0);
}

TEST(ProofNumbers, DeclineAGameThatGoesRoundInACircle) {
  const Player player(R"((role me) (init here) (legal me stay) (legal me quit)
    (<= (next here) (does me stay)) (<= terminal (not (true here))) (goal me 0))");
  EXPECT_THROW(Proving(player).search.decide(player.game->initial_state(), 100),
               proof::ProofSearch::Unsuitable);
}

TEST(ProofNumbers, TakeTheShortestOfTheWinsThatTheTableKnows) {
  const Player player(R"((role me) (init (at start))
    (road start dawdle aside) (road start leave (far 3)) (road aside back start)
    (road (far 3) on (far 2)) (road (far 2) on (far 1)) (road (far 1) on home)
    (<= (legal me ?way) (true (at ?here)) (road ?here ?way ?there))
    (<= (next (at ?there)) (true (at ?here)) (does me ?way) (road ?here ?way ?there))
    (<= terminal (true (at home))) (goal me 100))");
  Proving proving(player);
  proof::ProofSearch& search = proving.search;
  for (const char* step : {"leave", "dawdle"})
    ASSERT_TRUE(search.decide(player.after({step}), 100).is_reached);
  EXPECT_EQ(search.decide(player.game->initial_state(), 100).steps, 4U);
}

// Long searches settle the last plies without the table, and step by each move's own code.
TEST(ProofNumbers, AgreeWithAlphaBetaInEndgamesOfReversi) {
  const Player player = bundled("reversi", {{"size", "6"}});
  Random random(1);
  for (int game = 0; game < 6; ++game) {
    State state = player.game->initial_state();
    for (int step = 0; step < 17; ++step)
      state = player.machine->advance(state, draw_joint_move(player.machine->inspect(state).choices, random))
                  .state;
    const auto verdict_of = [&](const std::string& spec) {
      return ask(*AgentSpec(spec).create({*player.game, 1}), player, state, 1);
    };
    const Verdict proved = verdict_of("alphabeta:leaves=none,proof_numbers=1,decisive=1");
    EXPECT_TRUE(proved.solved);
    EXPECT_EQ(proved.value, verdict_of("alphabeta").value) << player.facts(state);
  }
}

// Tromp's table of small boards has both as draws.
TEST(ProofNumbers, SolveSmallBoardsOfConnectFour) {
  for (const auto& [width, height] : {std::pair("5", "4"), std::pair("4", "5")}) {
    const Player player = bundled("connect_four", {{"width", width}, {"height", height}});
    const Verdict verdict = think("alphabeta:leaves=none,proof_numbers=1", player, 5'000'000);
    EXPECT_TRUE(verdict.solved);
    EXPECT_EQ(verdict.value, 50);
  }
}

TEST(ProofNumbers, GiveEveryMoveItsValueIfAsked) {
  const Player player = bundled("connect_four", {{"width", "5"}, {"height", "4"}});
  const auto values_by = [&](const std::string& options) {
    std::vector<std::optional<double>> values;
    for (const auto& move :
         ask("alphabeta:leaves=none,every_move=1" + options, player, {"(drop 1) -"}, 1).moves)
      values.push_back(move.proved ? move.value : std::nullopt);
    return values;
  };
  EXPECT_EQ(values_by(",proof_numbers=1"), values_by(""));
}

}  // namespace
}  // namespace ludex::test
