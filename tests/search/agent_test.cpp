#include <gmock/gmock.h>

#include "match/series.h"
#include "search/agent_spec.h"
#include "tests/support/agents.h"
#include "tests/support/files.h"
#include "tests/support/games.h"

namespace ludex::test {
namespace {

using testing::HasSubstr;

std::string choice(const std::string& spec, const Player& player, const State& state, Role role,
                   const Budget& budget, std::uint64_t seed = 1, std::size_t threads = 1) {
  const StateInfo position = player.machine->inspect(state);
  const std::unique_ptr<Agent> agent = AgentSpec(spec).create({*player.game, role, seed, threads});
  return player.text({agent->choose({position.choices[role].moves, &state}, budget)});
}

class Searchers : public testing::TestWithParam<std::string> {
 protected:
  // On both engines, with one thread and with two.
  static void expect_choice(std::string_view rules, const std::vector<std::string>& steps, Role role,
                            const std::string& move) {
    for (const Runner& runner : both_engines()) {
      const Player player(rules, runner);
      for (std::uint64_t seed = 0; seed < 8; ++seed) {
        EXPECT_EQ(choice(GetParam(), player, player.after(steps), role, {{}, 3000}, seed, 1 + seed % 2), move)
            << runner << ", seed " << seed;
      }
    }
  }
};

INSTANTIATE_TEST_SUITE_P(, Searchers, testing::Values("auto", "mcts", "flat"),
                         [](const auto& spec) { return spec.param; });

TEST_P(Searchers, TakeAWin) {
  expect_choice(ruleset("tic_tac_toe"),
                {"(mark 1 1) noop", "noop (mark 3 1)", "(mark 1 2) noop", "noop (mark 3 2)"}, 0,
                "(mark 1 3)");
}

TEST_P(Searchers, BlockALoss) {
  expect_choice(ruleset("tic_tac_toe"), {"(mark 1 1) noop", "noop (mark 2 2)", "(mark 1 2) noop"}, 1,
                "(mark 1 3)");
}

// Roles that explore in step would try only (up left) and (down right), and both choose wrongly.
TEST_P(Searchers, FindTheDominantSimultaneousMove) {
  constexpr std::string_view rules = R"(
    (role row) (role column) (init start)
    (pay up left 60 40) (pay up right 20 70) (pay down left 90 10) (pay down right 40 30)
    (<= (legal row ?a) (pay ?a ?b ?x ?y)) (<= (legal column ?b) (pay ?a ?b ?x ?y))
    (<= (next (paid ?x ?y)) (does row ?a) (does column ?b) (pay ?a ?b ?x ?y))
    (<= terminal (true (paid ?x ?y)))
    (<= (goal row ?x) (true (paid ?x ?y))) (<= (goal column ?y) (true (paid ?x ?y))))";
  expect_choice(rules, {}, 0, "down");
  expect_choice(rules, {}, 1, "right");
}

TEST_P(Searchers, WeighChanceByItsOdds) {
  const std::string rules = R"(
    (role random) (role me) (init start)
    (legal me gamble) (legal me keep) (legal random lose) (legal random win)
    (<= (next (got 50)) (does me keep))
    (<= (next (got 100)) (does me gamble) (does random win))
    (<= (next (got 0)) (does me gamble) (does random lose))
    (<= terminal (true (got ?n))) (<= (goal me ?n) (true (got ?n))))";
  expect_choice(rules + "($weight random win 3)", {}, 1, "gamble");
  expect_choice(rules + "($weight random lose 3)", {}, 1, "keep");
}

TEST_P(Searchers, MoveLegallyWithNoTimeAtAll) {
  for (const Runner& runner : both_engines()) {
    const Player player(ruleset("connect_four"), runner);
    EXPECT_THAT(choice(GetParam(), player, player.after({}), 0, {Deadline::after(Seconds(-1))}),
                testing::MatchesRegex(R"(\(drop [1-7]\))"));
  }
}

TEST(AgentSpec, RefusesHiddenInformationToThoseThatNeedTheState) {
  const Player player(hidden_coin);
  for (const std::string agent : {"flat", "mcts"}) {
    EXPECT_THAT(thrown<InputError>([&] { return AgentSpec(agent).create({*player.game}); }),
                HasSubstr(agent + " cannot play this game"));
  }
}

TEST_P(Searchers, PlayTheSameMatchForASeedOnEveryBackend) {
  const auto program = load(ruleset("connect_four"));
  const Player first(program, circuit_runners().front());
  for (const std::size_t threads : {1, 2}) {
    const std::string match = match_text(first, GetParam(), 150, 7, threads);
    EXPECT_NE(match_text(first, GetParam(), 150, 17, threads), match);
    for (const Runner& runner : circuit_runners()) {
      EXPECT_EQ(match_text(Player(program, runner), GetParam(), 150, 7, threads), match) << runner;
    }
  }
}

TEST(RandomAgent, ReachesEveryMove) {
  const Player player(ruleset("tic_tac_toe"));
  std::set<std::string> moves;
  for (std::uint64_t seed = 0; seed < 100; ++seed)
    moves.insert(choice("random", player, player.after({}), 0, {}, seed));
  EXPECT_EQ(moves.size(), 9U);
}

TEST(AgentSpec, SaysWhatIsWrong) {
  const auto error = [](const char* text) { return thrown<UsageError>([&] { return AgentSpec(text); }); };
  EXPECT_THAT(error("mtcs"), HasSubstr("there is no agent 'mtcs'; the agents are auto, random, flat, mcts"));
  EXPECT_THAT(error(""), HasSubstr("there is no agent ''"));
  EXPECT_EQ(error("random:c=1"), "random has no option 'c'; it has book");
  EXPECT_THAT(error("mcts:k=1"), HasSubstr("mcts has no option 'k'; it has lanes, playouts"));
  EXPECT_EQ(error("mcts:c=1,c=2"), "in mcts:c=1,c=2, c is given twice");
  for (const char* text :
       {"mcts:c", "mcts:c=", "mcts:c=x", "mcts:c=1x", "mcts:c=-1", "mcts:c=nan", "mcts:c=inf"}) {
    EXPECT_THAT(error(text), HasSubstr("c must be a number from 0 to 1000")) << text;
  }
  for (const char* text : {"mcts:lanes=0", "mcts:lanes=513", "mcts:lanes=1.5"}) {
    EXPECT_THAT(error(text), HasSubstr("lanes must be a whole number from 1 to 512")) << text;
  }
  EXPECT_THAT(error("mcts:mast=2"), HasSubstr("mast must be 0 or 1, not '2'"));
}

TEST(AgentSpec, ReadsOptionsAsPeopleWriteThem) {
  const AgentSpec spec("MCTS: C=0.50, lanes = 64,mast, solver=off, select=UCB1-Tuned,");
  EXPECT_THAT(spec.text(), testing::StartsWith("MCTS: C=0.50"));
  EXPECT_EQ(spec.options().all(),
            AgentSpec("mcts:c=0.5,lanes=64,mast=1,solver=0,select=ucb1_tuned").options().all());
  for (const char* text : {R"(mcts:book="My Books/a,b.book",c=1)", "mcts:book=(My Books/a,b.book),c=1"})
    EXPECT_EQ(AgentSpec(text).options().text("book"), "My Books/a,b.book");
}

}  // namespace
}  // namespace ludex::test
