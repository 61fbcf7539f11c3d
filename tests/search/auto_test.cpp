#include <gmock/gmock.h>

#include "interpreter/random_moves.h"
#include "search/auto/recipes.h"
#include "tests/support/agents.h"
#include "tests/support/files.h"

namespace ludex::test {
namespace {

using testing::AllOf;
using testing::HasSubstr;
using testing::Not;

std::string favourite_for(const std::string& ruleset) {
  return automatic::Recipes(*bundled(ruleset).game, 64).favourite();
}

TEST(Auto, ReadsTheTraitsOfAGame) {
  EXPECT_EQ(favourite_for("peg_solitaire"), "beam:memory=64");
  EXPECT_THAT(favourite_for("poly_y"), AllOf(HasSubstr("amaf=grave"), HasSubstr("advice=1")));
  EXPECT_THAT(favourite_for("reversi"), AllOf(HasSubstr("mast=1"), Not(HasSubstr("amaf"))));
  EXPECT_THAT(favourite_for("connect_four"), AllOf(Not(HasSubstr("mast")), Not(HasSubstr("amaf"))));
  EXPECT_THAT(favourite_for("breakthrough"), HasSubstr("alphabeta:leaves=material"));
  EXPECT_THAT(favourite_for("reversi"), HasSubstr("mobility"));
  for (const char* ruleset : {"connect_four", "hex", "backgammon"})
    EXPECT_THAT(favourite_for(ruleset), AllOf(Not(HasSubstr("mobility")), Not(HasSubstr("decisive"))))
        << ruleset;
}

TEST(Auto, TriesToSolveFromTheStartOnlyWhatLooksSmall) {
  EXPECT_THAT(automatic::Recipes(*bundled("tic_tac_toe").game, 64).prover(),
              testing::Optional(HasSubstr("alphabeta")));
  EXPECT_EQ(automatic::Recipes(*bundled("goofspiel").game, 64).prover(), std::nullopt);
  EXPECT_THAT(think("auto:net=none", bundled("reversi"), 2000).note, testing::StartsWith("by mcts"));
}

TEST(Auto, ProvesTheEndgameOfALargeGame) {
  const Player player = bundled("reversi");
  Random random(1);
  State state = player.game->initial_state();
  for (int step = 0; step < 48; ++step)
    state =
        player.machine->advance(state, draw_joint_move(player.machine->inspect(state).choices, random)).state;
  const auto analyse = [&](const char* spec) {
    return ask(*AgentSpec(spec).create({*player.game, 0, 1}), player, state, 0, {{}, 2'000'000});
  };
  const Verdict verdict = analyse("auto");
  EXPECT_TRUE(verdict.solved);
  EXPECT_THAT(verdict.note, HasSubstr("proof_numbers=1"));
  EXPECT_EQ(verdict.value, analyse("alphabeta:leaves=none").value);
}

TEST(Auto, HasChallengersThatCanPlayTheGame) {
  for (const char* ruleset : {"connect_four", "tron", "tic_tac_toe"}) {
    const Player player = bundled(ruleset);
    const automatic::Recipes recipes(*player.game, 64);
    const std::vector<std::string> challengers = recipes.challengers(Seconds(60));
    EXPECT_GE(challengers.size(), 3U) << ruleset;
    for (const std::string& challenger : challengers) {
      EXPECT_NE(challenger, recipes.favourite());
      EXPECT_GT(think(challenger, player, 64).playouts, 0U) << challenger;
    }
  }
}

TEST(Auto, NeverLosesASolvedGameAndPunishesErrors) {
  const Standing standing = series(bundled("tic_tac_toe"), {"auto", "random"}, 20, 100'000);
  EXPECT_EQ(standing.losses, 0U);
  EXPECT_GE(standing.wins, 16U);
}

TEST(Auto, PlaysOnWhereAFaultSpoilsTheProof) {
  const Player player(R"(
    (role me) (role you) (init start) (legal me void) (legal me good) (legal me bad) (legal you wait)
    (<= (next (made ?m)) (does me ?m)) (<= terminal (true (made ?m))) (goal you 0)
    (<= (goal me 90) (true (made good))) (<= (goal me 0) (true (made bad))))",
                      circuit_runners().front());
  ASSERT_TRUE(automatic::Recipes(*player.game, 64).prover().has_value());
  EXPECT_EQ(think("auto", player, 1000).move, "good");
}

// Without the win by taking every pawn, taking the last leaves a player with no move.
TEST(Auto, PlaysOnWhereAFaultStopsAlphaBeta) {
  std::string rules(gdl::Source::read(rulesets_folder() / "breakthrough.gdl").text());
  const std::string_view by_capture = " | ~pawn(_, _, rival(P))";
  rules.erase(rules.find(by_capture), by_capture.size());
  const gdl::LoadOptions options{gdl::Notation::infix, {}, rulesets_folder() / "library", true};
  const Player player(gdl::load_rules(gdl::Source("game.gdl", rules), options), circuit_runners().front());
  ASSERT_THAT(automatic::Recipes(*player.game, 64).favourite(), HasSubstr("alphabeta"));
  const State state(player.parse("(phase play) (turn white) (pawn 4 4 white) (pawn 5 5 black)"),
                    player.game->traits().vocabulary.get());
  EXPECT_THAT(ask(*AgentSpec("auto").create({*player.game, 0, 1}), player, state, 0, {{}, 1000}).note,
              HasSubstr("by mcts"));
}

TEST(Auto, MixesItsMovesWhereThatIsBest) {
  const Verdict verdict = think("auto", bundled("rock_paper_scissors"), 100'000);
  EXPECT_TRUE(verdict.solved);
  for (const SearchReport::OfMove& move : verdict.moves)
    EXPECT_NEAR(move.probability.value_or(0), 1.0 / 3, 0.001);
}

}  // namespace
}  // namespace ludex::test
