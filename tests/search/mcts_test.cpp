#include <gmock/gmock.h>

#include "gdl/load.h"
#include "search/mcts/selection.h"
#include "tests/support/agents.h"
#include "tests/support/files.h"

namespace ludex::test {
namespace {

using testing::HasSubstr;

Player on_the_circuit(std::string_view rules) { return Player(rules, circuit_runners().front()); }

std::size_t selected_by(const std::string& name, const std::vector<mcts::Candidate>& candidates,
                        float exploration, Random& random) {
  const auto rule = std::ranges::find(mcts::selection_rules(), name, &mcts::SelectionRule::name);
  return rule->select({candidates, std::log(1000.0F), exploration, 0.3F, 0.1F}, random);
}

// The values of c at which the two bounds cross are worked out from the published formulas.
TEST(Selection, BoundsFollowTheirFormulas) {
  Random random(1);
  const std::vector<mcts::Candidate> moves = {{0, 0.6F, 900, 0.01F}, {1, 0.5F, 100, 0.2F}};
  for (const auto& [rule, crossing] :
       {std::pair("ucb1", 0.5707F), {"ucb1_tuned", 1.0065F}, {"ucb_v", 0.1843F}}) {
    EXPECT_EQ(selected_by(rule, moves, crossing * 0.99F, random), 0U) << rule;
    EXPECT_EQ(selected_by(rule, moves, crossing * 1.01F, random), 1U) << rule;
  }
}

// 0.6 + c 0.1 sqrt(101) / 81 meets 0.5 + c 0.9 sqrt(101) / 21 at c = 0.239.
TEST(Selection, PuctFollowsItsPriors) {
  Random random(1);
  const std::vector<mcts::Candidate> moves = {{0, 0.6F, 80, 0, 0.1F}, {1, 0.5F, 20, 0, 0.9F}};
  EXPECT_EQ(selected_by("puct", moves, 0.235F, random), 0U);
  EXPECT_EQ(selected_by("puct", moves, 0.243F, random), 1U);
}

TEST(Selection, RandomRulesKeepTheirOdds) {
  Random random(1);
  const std::vector<mcts::Candidate> moves = {{0, 0.6F, 9}, {1, 0.5F, 9}};
  for (const auto& [rule, odds] : {std::pair("epsilon_greedy", 0.15), {"boltzmann", 1 / (1 + std::exp(1))}}) {
    double second = 0;
    for (int draw = 0; draw < 20'000; ++draw)
      second += static_cast<double>(selected_by(rule, moves, 0, random));
    EXPECT_NEAR(second / 20'000, odds, 0.01) << rule;
  }
}

class Variants : public testing::TestWithParam<std::string> {};

INSTANTIATE_TEST_SUITE_P(Mcts, Variants,
                         testing::Values("select=ucb1_tuned", "select=ucb_v", "select=epsilon_greedy",
                                         "select=epsilon_greedy,epsilon=1,decay=0.5", "select=boltzmann",
                                         "c=10,decay=1", "amaf=amaf", "amaf=rave", "amaf=grave,mast=1",
                                         "bias=1", "widening=0.4", "transpositions=1,memory=1",
                                         "reuse=0,final=mean", "decisive=1", "cutoff=4",
                                         "greedy=0.5,cutoff=2,playouts=1", "trees=3", "reward=margin",
                                         "mast=1,mast_temperature=0.1", "lanes=1,solver=0",
                                         "lanes=1,amaf=grave,mast=1", "select=heuristic,solver=1",
                                         "select=puct", "wins_in_one=1", "mobility=0.2"));

TEST_P(Variants, BeatRandomPlay) {
  static const Player player = bundled("connect_four");
  EXPECT_EQ(series(player, {"mcts:" + GetParam(), "random"}, 4, 700).wins, 4U);
}

// After `trap` all but one of the rival's replies lose, so random playouts favour it.
TEST(Mcts, SeesThroughATrapThatFoolsFlatSearch) {
  const Player player = on_the_circuit(R"(
    (role me) (role you) (init (turn me)) (<= ($acts ?r) (true (turn ?r)))
    (legal me safe) (legal me trap) (<= (legal you ?n) ($between 0 9 ?n))
    (<= (next (turn you)) (does me trap))
    (<= (next (score 50)) (does me safe))
    (<= (next (score 0)) (does you 6))
    (<= (next (score 100)) (does you ?n) (distinct ?n 6))
    (<= terminal (true (score ?n)))
    (<= (goal me ?n) (true (score ?n))) (<= (goal you ?m) (true (score ?n)) ($subtract 100 ?n ?m)))");
  EXPECT_EQ(think("flat", player, 5000).move, "trap");
  for (const char* agent :
       {"mcts", "mcts:lanes=1", "mcts:solver=0", "mcts:lanes=1,solver=0", "mcts:c=1,playouts=2"})
    EXPECT_EQ(think(agent, player, 5000).move, "safe") << agent;
}

// Two in the middle of an empty row become three with both ends open.
TEST(Mcts, ProvesAWinSoonerWhenItSeesWinsInOne) {
  const Player player = bundled("connect_four");
  const std::vector<std::string> steps = {"(drop 4) -", "- (drop 4)", "(drop 5) -", "- (drop 5)"};
  const Verdict blind = ask("mcts:leaves=1", player, steps, 0, {{}, 100'000});
  const Verdict seeing = ask("mcts:leaves=1,wins_in_one=1", player, steps, 0, {{}, 100'000});
  for (const Verdict& verdict : {blind, seeing}) {
    EXPECT_TRUE(verdict.solved);
    EXPECT_EQ(verdict.value, 100);
    EXPECT_THAT(verdict.move, testing::AnyOf("(drop 3)", "(drop 6)"));
  }
  EXPECT_LT(2 * seeing.nodes, blind.nodes);
}

TEST(Mcts, SeesWinsInOneWhereTheGameKeepsAScore) {
  const gdl::Source rules("game.gdl", R"(
    role(a)  role(b)
    var step : 0..4 = 0
    var score(role) : 0..4 = 0
    actor = a :- step mod 2 = 0
    actor = b :- step mod 2 = 1
    phase play by actor {
      legal(go(1..2))
      go(_) :: step += 1 & score(actor) := step + 1
    }
    terminal :- step = 4
    goal(a, 0)  goal(b, 100))");
  const Player player(gdl::load_rules(rules, gdl::Notation::automatic), circuit_runners().front());
  const Verdict verdict = ask("mcts:leaves=1,wins_in_one=1", player, {}, 0, {{}, 100});
  EXPECT_TRUE(verdict.solved);
  EXPECT_EQ(verdict.value, 0);
}

// After `threat` nine of the rival's ten replies lose at once, and the tenth leaves it ahead.
TEST(Mcts, DoesNotCountRepliesThatAreProvedToLose) {
  const Player player = on_the_circuit(R"(
    (role me) (role you) (init (step 0)) (<= ($acts me) (true (step 0))) (<= ($acts you) (not (true (step 0))))
    (legal me threat) (legal me quiet) (<= (legal you ?n) ($between 0 9 ?n))
    (<= (next (step ?t)) (true (step ?s)) ($less ?s 9) ($add ?s 1 ?t))
    (<= (next (made ?m)) (or (does me ?m) (true (made ?m))) (or (same ?m threat) (same ?m quiet)))
    (same threat threat) (same quiet quiet)
    (<= (next won) (true (step 1)) (true (made threat)) (does you ?n) (distinct ?n 6))
    (<= terminal (or (true won) (true (step 9))))
    (<= (mine 100) (true won)) (<= (mine 50) (true (made quiet))) (<= (mine 0) (true (made threat)) (not (true won)))
    (<= (goal me ?n) (mine ?n)) (<= (goal you ?m) (mine ?n) ($subtract 100 ?n ?m)))");
  const auto value_of_the_threat = [&](const char* agent) {
    return think(agent, player, 24).moves.back().value;
  };
  EXPECT_LT(value_of_the_threat("mcts:leaves=1,c=10,playouts=512"),
            value_of_the_threat("mcts:leaves=1,c=10,playouts=512,solver=0"));
}

TEST(Mcts, PuctStarvesNoMove) {
  const Standing standing =
      series(bundled("tic_tac_toe"), {"mcts:select=puct,solver=0", "alphabeta"}, 10, 5000);
  EXPECT_EQ(standing.losses, 0U);
}

TEST(Mcts, SuggestsAMoveAtOnceFromTheTreeThatItKept) {
  const Player player = bundled("connect_four");
  const std::unique_ptr<Agent> agent = AgentSpec("mcts").create({*player.game, 0});
  agent->prepare({{}, 30'000});
  std::vector<Move> suggestions;
  ask(*agent, player, player.game->initial_state(), 0,
      {{}, 1, [&](Move move) { suggestions.push_back(move); }});
  ASSERT_FALSE(suggestions.empty());
  EXPECT_EQ(player.text({suggestions.front()}), "(drop 4)");
}

TEST(Mcts, OneLaneMakesOnePlayoutAndOneNodeAnIteration) {
  const Verdict report = think("mcts:lanes=1", bundled("connect_four"), 300);
  EXPECT_EQ(report.playouts, 300U);
  EXPECT_EQ(report.nodes, 300U);
}

TEST(Mcts, ProvesTicTacToeADrawSoonerWithTranspositions) {
  const Player player = on_the_circuit(ruleset("tic_tac_toe"));
  const Verdict tree = think("mcts", player, 1'000'000);
  const Verdict graph = think("mcts:transpositions=1", player, 1'000'000);
  for (const Verdict& report : {tree, graph}) {
    EXPECT_TRUE(report.solved);
    EXPECT_EQ(report.value, 50);
  }
  EXPECT_LT(graph.nodes, tree.nodes);
}

TEST(Mcts, GoesOnSearchingWithItsMemoryFull) {
  const Player player = bundled("connect_four");
  for (const char* agent : {"mcts:memory=1", "mcts:memory=1,transpositions=1,amaf=grave"}) {
    const Verdict thought = think(agent, player, 30'000);
    EXPECT_EQ(thought.move, "(drop 4)");
    EXPECT_GT(thought.nodes, 25'000U);
    EXPECT_GT(thought.depth, 8U);
  }
}

TEST(Mcts, KeepsItsTreeForTheNextMove) {
  const Player player = bundled("connect_four");
  for (const bool reuse : {false, true}) {
    const std::unique_ptr<Agent> agent = AgentSpec(reuse ? "mcts" : "mcts:reuse=0").create({*player.game, 1});
    agent->prepare({{}, 5000});
    const JointMove first = player.parse("(drop 4) -");
    agent->observe({no_move, {}, first});
    const State state = player.after({"(drop 4) -"});
    agent->choose({player.machine->inspect(state).choices[1].moves, &state}, {{}, 100});
    std::uint64_t visits = 0;
    for (const SearchReport::OfMove& move : agent->report().moves) visits += move.visits;
    EXPECT_EQ(visits > 1000, reuse);
    EXPECT_GE(visits, 100U);
  }
}

// Rock beats scissors by twice as much as the others, so the equilibrium is 1/4, 1/2 and 1/4.
TEST(Mcts, MixingRulesApproachTheEquilibriumOfBiasedRockPaperScissors) {
  const Player player = on_the_circuit(R"(
    (role a) (role b) (init start) (hand rock) (hand paper) (hand scissors)
    (wins rock scissors 100 0) (wins paper rock 75 25) (wins scissors paper 75 25)
    (<= (legal ?r ?h) (role ?r) (hand ?h))
    (<= (next (paid ?w ?l)) (does a ?x) (does b ?y) (wins ?x ?y ?w ?l))
    (<= (next (paid ?l ?w)) (does a ?x) (does b ?y) (wins ?y ?x ?w ?l))
    (<= (next (paid 50 50)) (does a ?x) (does b ?x))
    (<= terminal (true (paid ?x ?y)))
    (<= (goal a ?x) (true (paid ?x ?y))) (<= (goal b ?y) (true (paid ?x ?y))))");
  for (const std::string rule : {"regret_matching", "exp3,gamma=0.02"}) {
    for (const char* lanes : {",lanes=1", ",lanes=512"}) {
      const Verdict report = think("mcts:simultaneous=" + rule + lanes, player, 300'000);
      const std::array paper_rock_scissors = {0.5, 0.25, 0.25};
      for (std::size_t move = 0; move < 3; ++move)
        EXPECT_NEAR(report.moves[move].probability.value_or(-1), paper_rock_scissors[move], 0.03)
            << rule << lanes;
    }
  }
}

TEST(Mcts, MaximisesTheRewardThatItIsGiven) {
  const Player player = on_the_circuit(R"(
    (role me) (role you) (init start) (legal you wait)
    (ends win 100 5 4) (ends rich 0 90 95) (ends ahead 50 30 0)
    (<= (legal me ?m) (ends ?m ?g ?a ?b)) (<= (next (did ?m)) (does me ?m)) (<= terminal (true (did ?m)))
    (<= (goal me ?g) (true (did ?m)) (ends ?m ?g ?a ?b)) (goal you 0)
    (<= ($score me ?a) (true (did ?m)) (ends ?m ?g ?a ?b)) (<= ($score you ?b) (true (did ?m)) (ends ?m ?g ?a ?b)))");
  for (const std::string solver : {",solver=0", ",solver=1"}) {
    EXPECT_EQ(think("mcts:reward=goal" + solver, player, 500).move, "win");
    EXPECT_EQ(think("mcts:reward=score" + solver, player, 500).move, "rich");
    EXPECT_EQ(think("mcts:reward=margin" + solver, player, 500).move, "ahead");
  }
}

// A tree that knows the coin to come would bet on it. Only a single tree sees that the sure 70 is better.
TEST(Mcts, EachTreeOfAnEnsembleKeepsToOneRunOfChance) {
  const Player player = on_the_circuit(R"(
    (role me) (role random) (init start) (side heads) (side tails)
    (<= ($acts me) (true start)) (<= ($acts random) (true (bet ?s)))
    (legal me keep) (<= (legal me ?s) (side ?s)) (<= (legal random ?s) (side ?s))
    (<= (next (bet ?s)) (does me ?s) (side ?s)) (<= (next (got 70)) (does me keep))
    (<= (next (got 100)) (true (bet ?s)) (does random ?s))
    (<= (next (got 0)) (true (bet ?s)) (does random ?t) (distinct ?s ?t))
    (<= terminal (true (got ?n))) (<= (goal me ?n) (true (got ?n))))");
  const Verdict single = think("mcts", player, 3000);
  EXPECT_EQ(single.move, "keep");
  EXPECT_TRUE(single.solved);
  EXPECT_EQ(single.value, 70);
  EXPECT_LE(single.moves.front().value.value_or(100), 50);
  const Verdict ensemble = think("mcts:trees=9", player, 3000);
  EXPECT_NE(ensemble.move, "keep");
  EXPECT_FALSE(ensemble.solved);
}

// If the rival were out to hurt, `trust` would get 0.
TEST(Mcts, ProvesValuesWhereGoalsAreNotConstantSum) {
  const Verdict thought = think("mcts", on_the_circuit(R"(
    (role me) (role you) (init (turn me)) (<= ($acts ?r) (true (turn ?r)))
    (legal me safe) (legal me trust) (legal you share) (legal you spite)
    (<= (next (turn you)) (does me trust)) (<= (next (paid 50 50)) (does me safe))
    (<= (next (paid 80 80)) (does you share)) (<= (next (paid 0 70)) (does you spite))
    (<= terminal (true (paid ?a ?b)))
    (<= (goal me ?a) (true (paid ?a ?b))) (<= (goal you ?b) (true (paid ?a ?b))))"),
                                1000);
  EXPECT_EQ(thought.move, "trust");
  EXPECT_TRUE(thought.solved);
  EXPECT_EQ(thought.value, 80);
}

TEST(Mcts, WideningTriesOnlyTheMovesThatTheHeuristicLikes) {
  const Player player = on_the_circuit(R"(
    (role me) (init (at 0 0)) (<= (legal me ?n) ($between 1 50 ?n)) (goal me 50)
    (<= (next (at ?t ?n)) (true (at ?s ?m)) ($less ?s 9) ($add ?s 1 ?t) (does me ?n))
    (<= terminal (true (at 9 ?n))) (<= ($heuristic me ?n) (true (at ?s ?n))))");
  const Verdict report = think("mcts:widening=0.25,lanes=1", player, 100);
  for (const SearchReport::OfMove& move : report.moves)
    EXPECT_EQ(move.visits > 0, integer_value(move.move) > 46);
  const Verdict biased = think("mcts:bias=5,lanes=1", player, 500);
  EXPECT_GT(biased.moves.back().visits, 2 * biased.moves.front().visits);
  EXPECT_EQ(think("mcts:select=heuristic", player, 500).move, "50");
}

TEST(Mcts, HandlesStatesThatRepeat) {
  EXPECT_GE(series(bundled("pig", {{"target", "20"}}), {"mcts:transpositions=1", "random"}, 30, 300).wins,
            20U);
}

TEST(Mcts, PlaysOnPastAFaultOfTheRulesAndSaysSo) {
  for (const Runner& runner : both_engines()) {
    const Player player(R"(
      (role me) (init (step 0)) (legal me bad) (legal me good) (legal me void)
      (<= (next (step ?t)) (true (step ?s)) ($less ?s 3) ($add ?s 1 ?t))
      (<= (next (made ?m)) (does me ?m)) (<= (next (made ?m)) (true (made ?m)))
      (<= terminal (true (step 3)))
      (<= (goal me 90) (not (true (made bad))) (not (true (made void))))
      (<= (goal me 0) (true (made bad))))",
                        runner);
    const Verdict thought = think("mcts", player, 2000);
    EXPECT_EQ(thought.move, "good");
    EXPECT_THAT(thought.note, HasSubstr("met a fault of the rules"));
  }
}

// Only the last of 20 steps counts, so a short search sees just what its playouts do there.
constexpr std::string_view rash_and_careful = R"(
  (role me) (init (step 0)) (choice good) (choice bad) (<= (legal me ?m) (choice ?m))
  (<= (next (step ?t)) (true (step ?s)) ($less ?s 20) ($add ?s 1 ?t)) (<= (next (made ?m)) (does me ?m))
  (<= terminal (true (step 20))) (<= (goal me 100) (true (made good))) (<= (goal me 0) (true (made bad)))
  (rash bad) (<= ($reply me ?m) (rash ?m) (choice ?m)) (<= ($preference me bad 0) careful) careful)";

TEST(Mcts, FollowsTheAdviceThatItDoesNotIgnore) {
  for (const Runner& runner : both_engines()) {
    const Player player(rash_and_careful, runner);
    const auto value = [&](const std::string& options) {
      return think("mcts:advice=1,leaves=1,playouts=64" + options, player, 8).value.value_or(-1);
    };
    EXPECT_EQ(value(""), 0);
    EXPECT_EQ(value(",ignore=Rash"), 100);
    EXPECT_EQ(value(",ignore=careful"), 0);
    EXPECT_THAT(value(",ignore=rash+careful"), testing::AllOf(testing::Gt(0), testing::Lt(100)));
    EXPECT_EQ(value(",ignore=(rash, careful)"), value(",ignore=rash+careful"));
  }
}

TEST(Mcts, CannotIgnoreWhatTheRulesRead) {
  const Player player(rash_and_careful);
  for (const std::string name : {"choice", "legal", "nothing"}) {
    EXPECT_THAT(thrown<InputError>([&] { return think("mcts:ignore=" + name, player, 1); }),
                HasSubstr("ignore '" + name +
                          "', which is not a relation that only the advice reads; those are careful, rash"));
  }
}

TEST(Mcts, RefusesOptionsThatTheRulesCannotServe) {
  const Player player(ruleset("tic_tac_toe"));
  const auto refusal = [&](const char* agent) {
    return thrown<InputError>([&] { return think(agent, player, 1); });
  };
  EXPECT_THAT(refusal("mcts:cutoff=5"), HasSubstr("cutoff needs a heuristic"));
  EXPECT_THAT(refusal("mcts:greedy=1"), HasSubstr("greedy needs a heuristic"));
  EXPECT_THAT(refusal("mcts:select=heuristic"), HasSubstr("needs a heuristic"));
  EXPECT_THAT(refusal("mcts:reward=score"), HasSubstr("rules that keep a score"));
}

}  // namespace
}  // namespace ludex::test
