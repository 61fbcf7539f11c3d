#include <gmock/gmock.h>

#include <filesystem>

#include "match/series.h"
#include "tests/support/agents.h"
#include "tests/support/analyse.h"
#include "tests/support/files.h"

namespace ludex::test {
namespace {

using testing::HasSubstr;

class MinimaxAgents : public testing::TestWithParam<std::string> {};

INSTANTIATE_TEST_SUITE_P(, MinimaxAgents,
                         testing::Values("minimax", "alphabeta", "negascout", "mtdf", "expectimax"),
                         [](const auto& spec) { return spec.param; });

TEST_P(MinimaxAgents, ProveTicTacToeADraw) {
  const Player player(ruleset("tic_tac_toe"), circuit_runners().front());
  const Verdict verdict = ask(GetParam() + ":table", player);
  EXPECT_EQ(verdict.value, 50);
  EXPECT_TRUE(verdict.solved);
  EXPECT_EQ(verdict.note, "");
  std::vector<std::string> line;
  for (const JointMove& moves : verdict.main_line) line.push_back(player.text(moves));
  EXPECT_THAT(player.machine->inspect(player.after(line)).goals, testing::ElementsAre(50, 50));
}

TEST_P(MinimaxAgents, MoveLegallyWithNoBudgetAtAll) {
  for (const Runner& runner : both_engines()) {
    const Player player(ruleset("connect_four"), runner);
    for (const Budget& budget : {Budget{Deadline::after(Seconds(-1))}, Budget{{}, 0}, Budget{{}, 3}}) {
      const Verdict verdict = ask(GetParam(), player, {}, 0, budget);
      EXPECT_THAT(player.text({verdict.chosen}), testing::MatchesRegex(R"(\(drop [1-7]\))"));
      EXPECT_FALSE(verdict.value || verdict.solved);
      EXPECT_LE(verdict.nodes, budget.iterations);
    }
  }
}

TEST(Minimax, PlaysTheSameMatchForASeedOnEveryBackend) {
  const auto program = load(ruleset("tic_tac_toe"));
  const Player first(program, circuit_runners().front());
  for (const Runner& runner : circuit_runners()) {
    for (const char* spec : {"alphabeta:playouts=8", "mtdf:leaves=none"})
      EXPECT_EQ(match_text(Player(program, runner), spec, 25, 7), match_text(first, spec, 25, 7)) << runner;
  }
  EXPECT_NE(match_text(first, "alphabeta:leaves=none", 25, 7),
            match_text(first, "alphabeta:leaves=none", 25, 17));
}

TEST(Minimax, CountsEveryNodeOfTheTreeOnBothEngines) {
  for (const Runner& runner : both_engines()) {
    const Player player(ruleset("connect_four"), runner);
    EXPECT_EQ(ask("minimax:depth=3,deepening=0,leaves=none", player).nodes, 1U + 7 + 49 + 343);
    // With all leaves equal, alpha-beta visits just Knuth and Moore's minimal tree.
    EXPECT_EQ(ask("alphabeta:depth=4,deepening=0,table=0,ordering=0,leaves=none", player).nodes,
              1U + 7 + 13 + 55 + 97);
  }
}

TEST(Minimax, SuggestsAMoveAfterEachDepth) {
  const Player player(ruleset("connect_four"), circuit_runners().front());
  std::vector<Move> suggested;
  const Verdict verdict = ask("alphabeta:depth=4", player, {}, 0,
                              {{}, Budget::unlimited, [&](Move move) { suggested.push_back(move); }});
  ASSERT_EQ(suggested.size(), 4U);
  EXPECT_EQ(suggested.back(), verdict.chosen);
  EXPECT_EQ(verdict.depth, 4U);
  EXPECT_EQ(verdict.main_line.size(), 4U);
}

TEST(Minimax, ValuesEveryMoveIfAsked) {
  const Player player(ruleset("tic_tac_toe"), circuit_runners().front());
  std::string values;
  for (const SearchReport::OfMove& move : ask("alphabeta:every_move", player, {"(mark 2 2) noop"}, 1).moves) {
    EXPECT_TRUE(move.proved);
    values += std::to_string(static_cast<int>(move.value.value_or(-1))) + " ";
  }
  EXPECT_EQ(values, "50 0 50 0 0 50 0 50 ");
}

TEST(Minimax, ValuesAStateInWhichTheRoleHasNoChoice) {
  const Player player(ruleset("tic_tac_toe"));
  const Verdict verdict = ask("mtdf:leaves=none", player, {"(mark 2 2) noop", "noop (mark 1 2)"}, 1);
  EXPECT_EQ(player.text({verdict.chosen}), "noop");
  EXPECT_EQ(verdict.value, 0);
  EXPECT_TRUE(verdict.solved);
}

// Every move keeps the win, and `back` and `dither` come first.
constexpr std::string_view corridor = R"(
  (role me) (init (at 0)) (legal me back) (legal me dither) (legal me onward)
  (<= (next (at 0)) (does me back))
  (<= (next (at ?n)) (does me dither) (true (at ?n)))
  (<= (next (at ?m)) (does me onward) (true (at ?n)) (succ ?n ?m))
  (succ 0 1) (succ 1 2) (succ 2 3) (succ 3 4)
  (<= terminal (true (at 4))) (goal me 100))";

TEST(Minimax, FinishesAWonGame) {
  for (const Runner& runner : both_engines()) {
    const Player player(corridor, runner);
    for (const std::string spec : {"minimax:", "alphabeta:", "mtdf:", "alphabeta:opponents=maxn,",
                                   "alphabeta:deepening=0,depth=7,table=0,", "alphabeta:deepening=0,depth=7,",
                                   "alphabeta:ordering=0,"}) {
      const std::unique_ptr<Agent> agent = AgentSpec(spec + "leaves=none").create({*player.game});
      for (std::vector<std::string> steps; steps.size() < 4; steps.emplace_back("onward"))
        EXPECT_EQ(player.text({ask(*agent, player, player.after(steps), 0).chosen}), "onward") << spec;
    }
  }
}

TEST(Minimax, PutsOffALoss) {
  const Player player(ruleset("tic_tac_toe"), circuit_runners().front());
  const Verdict verdict =
      ask("alphabeta:leaves=none", player, {"(mark 1 1) noop", "noop (mark 1 2)", "(mark 2 2) noop"}, 1);
  EXPECT_EQ(verdict.value, 0);
  EXPECT_EQ(player.text({verdict.chosen}), "(mark 3 3)");
}

TEST(Minimax, StopsAtItsGreatestDepthInAGameWithoutEnd) {
  const Player player(R"(
    (role me) (init on) (legal me wait) (<= (next on) (true on)) (<= terminal (not (true on))) (goal me 0))");
  const Verdict verdict = ask("alphabeta:deepening=0,leaves=none", player);
  EXPECT_EQ(verdict.depth, 1000U);
  EXPECT_FALSE(verdict.solved);
}

// If trusted, `you` would share, but nothing forces that.
TEST(Minimax, DoesNotCallAParanoidValueSolved) {
  const std::string rules = R"(
    (role me) (role you) (init (turn me)) (<= ($acts ?r) (true (turn ?r)))
    (legal me keep) (legal me trust) (legal you share) (legal you spoil)
    (<= (next (turn you)) (does me trust))
    (<= (next (paid ?n 20)) (does me keep) (kept ?n))
    (<= (next (paid 80 80)) (does you share)) (<= (next (paid 0 60)) (does you spoil))
    (<= terminal (true (paid ?a ?b)))
    (<= (goal me ?a) (true (paid ?a ?b))) (<= (goal you ?b) (true (paid ?a ?b))))";
  const Player player(rules + "(kept 40)");
  const Verdict paranoid = ask("alphabeta", player);
  EXPECT_EQ(paranoid.value, 40);
  EXPECT_FALSE(paranoid.solved);
  EXPECT_THAT(paranoid.note, HasSubstr("guaranteed"));

  const Verdict max_n = ask("alphabeta:opponents=maxn", player);
  EXPECT_EQ(max_n.value, 80);
  EXPECT_TRUE(max_n.solved);
  EXPECT_EQ(player.text({max_n.chosen}), "trust");
  EXPECT_TRUE(ask("alphabeta", Player(rules + "(kept 100)")).solved);
}

TEST(Minimax, PlaysTheEquilibriumOfABiasedRockPaperScissors) {
  const Player player(R"(
    (role me) (role you) (init start) (sign rock) (sign paper) (sign scissors)
    (beats rock scissors 40) (beats paper rock 20) (beats scissors paper 20)
    (<= (legal ?r ?s) (role ?r) (sign ?s))
    (<= (next (got 50)) (does me ?s) (does you ?s))
    (<= (next (got ?n)) (does me ?s) (does you ?t) (beats ?s ?t ?k) ($add 50 ?k ?n))
    (<= (next (got ?n)) (does me ?s) (does you ?t) (beats ?t ?s ?k) ($subtract 50 ?k ?n))
    (<= terminal (true (got ?n)))
    (<= (goal me ?n) (true (got ?n))) (<= (goal you ?m) (true (got ?n)) ($subtract 100 ?n ?m)))");
  const std::unique_ptr<Agent> agent = AgentSpec("alphabeta").create({*player.game});
  const Verdict verdict = ask(*agent, player, player.after({}), 0);
  EXPECT_EQ(verdict.value, 50);
  EXPECT_TRUE(verdict.solved);
  EXPECT_NEAR(verdict.moves[0].probability.value_or(0), 0.5, 1e-9);
  EXPECT_NEAR(verdict.moves[1].probability.value_or(0), 0.25, 1e-9);
  int papers = 0;
  for (int game = 0; game < 400; ++game)
    papers += player.text({ask(*agent, player, player.after({}), 0).chosen}) == "paper" ? 1 : 0;
  EXPECT_NEAR(papers, 200, 40);
}

TEST(Minimax, TakesOnlySomeJointMovesOfACrowdAndProvesNothingByThem) {
  const Player player(repeat("(role p#)", 6) + R"(
    (init start) (<= (legal ?r ?n) (role ?r) ($between 0 19 ?n))
    (<= (next (said ?n)) (does p0 ?n)) (<= terminal (not (true start)))
    (<= (goal ?r 100) (role ?r) (true (said 7))) (<= (goal ?r 0) (role ?r) (not (true (said 7)))))",
                      circuit_runners().front());
  const Verdict verdict = ask("greedy", player);
  EXPECT_EQ(player.text({verdict.chosen}), "7");
  EXPECT_FALSE(verdict.solved);
}

TEST(Expectimax, DoesNotSeeChanceThatMovesInTheSameStep) {
  const Player player(R"(
    (role random) (role me) (init start) (side heads) (side tails) ($weight random tails 3)
    (<= (legal ?r ?s) (role ?r) (side ?s))
    (<= (next right) (does me ?s) (does random ?s)) (<= terminal (not (true start)))
    (<= (goal me 100) (true right)) (<= (goal me 0) (not (true right))))");
  for (const char* spec : {"expectimax", "greedy"}) {
    const Verdict verdict = ask(spec, player, {}, 1);
    EXPECT_EQ(verdict.value, 75);
    EXPECT_EQ(player.text({verdict.chosen}), "tails");
  }
  for (const char* spec : {"minimax", "alphabeta", "negascout", "mtdf"})
    EXPECT_THAT(thrown<InputError>([&] { return ask(spec, player, {}, 1); }), HasSubstr("use expectimax"));
}

TEST(MinimaxLeaves, RankAnyHeuristicBetweenALossAndAWin) {
  const std::string rules = R"(
    (role me) (init start) (legal me finish) (legal me wander)
    (<= (next over) (does me finish)) (<= terminal (true over))
    (<= ($heuristic me ?n) (not (true start)) (hope ?n))
    (<= (goal me 20) (true over) lost) (<= (goal me 80) (true over) (not lost)) (<= lost (hope -1000000000)))";
  const Player hopeful(rules + "(hope 1000000000)");
  EXPECT_EQ(hopeful.text({ask("greedy:scale=1", hopeful).chosen}), "finish");
  const Player gloomy(rules + "(hope -1000000000)");
  EXPECT_EQ(gloomy.text({ask("greedy:scale=1", gloomy).chosen}), "wander");
}

TEST(MinimaxLeaves, AreRefusedIfTheHeuristicIsMissing) {
  const Player player(corridor);
  EXPECT_THAT(thrown<InputError>([&] { return ask("greedy:leaves=heuristic", player); }),
              HasSubstr("use leaves=playouts or leaves=learned"));
}

// Only the last of ten steps ends the game, so one ply of lookahead knows nothing of the first nine.
TEST(MinimaxLeaves, LearnWhichFactsAreWorthHaving) {
  for (const Runner& runner : both_engines()) {
    const Player player(R"(
      (role me) (init (step 0)) (legal me dust) (legal me gold) (legal me sand)
      (<= (next (step ?m)) (true (step ?n)) ($between 0 9 ?n) ($add ?n 1 ?m))
      (<= (next (took ?n ?x)) (true (step ?n)) (does me ?x)) (<= (next (took ?n ?x)) (true (took ?n ?x)))
      (<= terminal (true (step 10)))
      (<= (goal me ?g) ($count (true (took ?n gold)) ?c) ($multiply ?c 10 ?g)))",
                        runner);
    SeriesPlan plan;
    plan.agents = {AgentSpec("greedy:leaves=learned")};
    plan.control.iterations = 100;
    EXPECT_GE(play_series(*player.game, plan)[0].mean_goal(), 90) << runner;
  }
}

TEST(Minimax, SolvesTheCorpusGamesOfNim) {
  // The first player wins unless the heaps' sizes cancel out bit by bit.
  for (const auto& [name, value] : {std::pair("nim1", 100), std::pair("nim3", 100), std::pair("nim4", 0)}) {
    const std::filesystem::path path = shared_folder() / "corpus/gdl" / (std::string(name) + ".kif");
    if (!std::filesystem::exists(path)) GTEST_SKIP() << "there is no " << path;
    const Player player(gdl::load_rules(gdl::Source::read(path), gdl::Notation::automatic),
                        circuit_runners().front());
    const Verdict verdict = ask("alphabeta:leaves=none", player);
    EXPECT_EQ(verdict.value, value) << name;
    EXPECT_TRUE(verdict.solved) << name;
  }
}

}  // namespace
}  // namespace ludex::test
