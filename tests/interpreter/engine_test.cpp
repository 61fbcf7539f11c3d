#include <fmt/format.h>
#include <gmock/gmock.h>

#include <cmath>
#include <map>

#include "match/study/perft.h"
#include "tests/support/files.h"
#include "tests/support/games.h"

namespace ludex::test {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;

class Engines : public testing::TestWithParam<Runner> {
 protected:
  [[nodiscard]] static Player open(std::string_view rules) { return Player(rules, GetParam()); }

  PlayoutResults play_out(const Player& player, const PlayoutPlan& plan) {
    return player.machine->play_out(std::array{&player.game->initial_state()}, plan, random);
  }

  // Of the default plan, which the circuit engine plays in its lanes.
  std::string fault_in_playouts(const Player& player) {
    return thrown<RuleFault>([&] { return play_out(player, {}); });
  }

  Random random{1};
};

INSTANTIATE_TEST_SUITE_P(, Engines, testing::ValuesIn(every_runner()), name_of_runner);

// One move, which is then the only fact.
const char* const one_choice = R"(
  (role me) (init start) (<= (next (chose ?m)) (does me ?m)) (<= terminal (true (chose ?m))) )";

std::string one_choice_with(const std::string& rules) { return one_choice + rules; }

TEST_P(Engines, CountTicTacToe) {
  const Player player = open(ruleset("tic_tac_toe"));
  std::vector<std::uint64_t> nodes;
  for (std::size_t depth = 0; depth <= 7; ++depth) nodes.push_back(perft(*player.game, depth));
  EXPECT_THAT(nodes, ElementsAre(1, 9, 72, 504, 3024, 15120, 54720, 148176));
  if (GetParam().backend == nullptr) return;
  EXPECT_EQ(perft(*player.game, 8), 200448U);
  EXPECT_EQ(perft(*player.game, 9), 127872U);
  EXPECT_EQ(perft(*player.game, 10), 0U);
}

TEST_P(Engines, CountConnectFour) {
  const Player player = open(ruleset("connect_four"));
  EXPECT_EQ(perft(*player.game, 5), 16807U);
  if (GetParam().backend == nullptr) return;
  // Full columns first count at depth 7, and wins at depth 8.
  EXPECT_EQ(perft(*player.game, 7), 823536U);
  if (GetParam().backend == &every_backend().front()) {
    EXPECT_EQ(perft(*player.game, 8), 5673234U);
  }
}

TEST_P(Engines, GiveTheKnownOddsOfTicTacToe) {
  const std::uint64_t games = GetParam().backend != nullptr ? 1'000'000 : 10'000;
  const auto count = static_cast<double>(games);
  const double four_errors = 4 / std::sqrt(count);
  // With a draw worth nothing, the goals count the wins.
  std::string rules = ruleset("tic_tac_toe");
  rules.replace(rules.find("?player 50"), 10, "?player 0");
  const Player player = open(rules);
  const PlayoutResults results = player.machine->play_out_from(player.game->initial_state(), games, random);
  EXPECT_EQ(results.finished(0), games);
  EXPECT_NEAR(static_cast<double>(results.steps) / count, 3203.0 / 420, 1.3 * four_errors);  // 7.626
  EXPECT_NEAR(results.mean_goal(0, 0), 100 * 737.0 / 1260, 50 * four_errors);                // 58.49
  EXPECT_NEAR(results.mean_goal(0, 1), 100 * 121.0 / 420, 46 * four_errors);                 // 28.81
}

TEST_P(Engines, HandleBatchesLargerThanTheLanes) {
  constexpr std::size_t count = 1300;
  const Player player = open(one_choice_with(R"(
    (<= (legal me ?n) ($between 0 1299 ?n))
    (<= (goal me ?g) (true (chose ?n)) ($modulo ?n 101 ?g)))"));
  const State& start = player.game->initial_state();
  const std::vector<Move> moves = player.machine->inspect(start).choices[0].moves;
  ASSERT_EQ(player.text(moves) + " ", repeat("# ", count));
  std::vector<Transition> transitions;
  for (const Move& move : moves) transitions.push_back({&start, {&move, 1}});
  std::vector<Successor> successors;
  player.machine->advance_all(transitions, Percepts::skip, successors);
  std::vector<const State*> states;
  for (const Successor& successor : successors) states.push_back(&successor.state);
  std::vector<StateInfo> positions;
  player.machine->inspect_all(states, positions);
  PlayoutPlan plan;
  plan.playouts_per_start = 3;
  const PlayoutResults results = player.machine->play_out(states, plan, random);
  ASSERT_EQ(positions.size(), count);
  for (std::size_t index = 0; index < count; ++index) {
    ASSERT_EQ(player.facts(*states[index]), fmt::format("(chose {})", index));
    ASSERT_THAT(positions[index].goals, ElementsAre(index % 101));
    ASSERT_EQ(results.goal_sum(index, 0), 3 * (index % 101));
  }
  EXPECT_EQ(results.steps, 0U);
  player.machine->inspect_all({}, positions);
  EXPECT_THAT(positions, testing::IsEmpty());
}

TEST_P(Engines, CalculateAndAggregate) {
  const Player player = open(one_choice_with(R"(
    (goal me 0) (init (n -7)) (init (n 2)) (init (n 4))
    (<= (legal me (divide ?b ?r)) (true (n ?b)) ($divide -7 ?b ?r))
    (<= (legal me (modulo ?b ?r)) (true (n ?b)) ($modulo 9 ?b ?r))
    (<= (legal me (by_zero ?r)) (true (n ?a)) ($divide ?a 0 ?r))
    (<= (legal me (all ?count ?sum ?min ?max)) ($count (true (n ?a)) ?count) ($sum ?b (true (n ?b)) ?sum)
        ($min ?c (true (n ?c)) ?min) ($max ?d (true (n ?d)) ?max))
    (<= (legal me (none ?count)) ($count (true (m ?a)) ?count))
    (<= (legal me (least_of_none ?min)) ($min ?a (true (m ?a)) ?min))
    (<= (legal me (small ?a)) (true (n ?a)) ($at_most ?a 2) ($less -7 ?a)))"));
  EXPECT_EQ(
      player.legal(player.game->initial_state()),
      "(all 3 -1 -7 4) (divide -7 1) (divide 2 -4) (divide 4 -2) (modulo -7 -5) (modulo 2 1) (modulo 4 1) "
      "(none 0) (small 2)");
}

TEST_P(Engines, TakeTheLeastFixedPointOfACycle) {
  const Player player = open(R"(
    (role me) (goal me 0) (<= terminal (true over))
    (init (road a b)) (init (road b c)) (init (road c d)) (init (road d b))
    (reached a) (<= (reached ?y) (reached ?x) (true (road ?x ?y)))
    (<= (legal me (cut ?x)) (reached ?x))
    (<= (next (road ?x ?y)) (true (road ?x ?y)) (not (does me (cut ?x)))))");
  EXPECT_EQ(player.legal(player.after({})), "(cut a) (cut b) (cut c) (cut d)");
  EXPECT_EQ(player.legal(player.after({"(cut c)"})), "(cut a) (cut b) (cut c)");
  // The ring must not keep itself reached.
  EXPECT_EQ(player.legal(player.after({"(cut a)"})), "(cut a)");
}

TEST_P(Engines, FollowAVeryDeepRecursion) {
  const Player player = open(one_choice_with(repeat("(succ # +) ", 30'000) + R"(
    (goal me 0) (legal me stay)
    (<= (below 0) (true start))
    (<= (below ?b) (succ ?a ?b) (below ?a))
    (<= (legal me leap) (below 30000)))"));
  EXPECT_EQ(player.legal(player.game->initial_state()), "leap stay");
}

TEST_P(Engines, ReportPerceptsAndLetChanceGoWithoutAGoal) {
  const Player player = open(hidden_coin);
  const auto percepts = [&](const char* moves) {
    return player.machine->advance(player.after({}), player.parse(moves), Percepts::report).percepts;
  };
  EXPECT_THAT(percepts("wait (toss tails tails)"),
              ElementsAre(player.parse("matched"), player.parse("secret")));
  EXPECT_THAT(percepts("wait (toss tails heads)"), ElementsAre(player.parse(""), player.parse("secret")));
  EXPECT_THAT(player.machine->inspect(player.after({"wait (toss tails heads)", "(guess tails) wait"})).goals,
              ElementsAre(100, no_goal));
}

constexpr std::string_view loaded_die = R"(
  (role me) (role random) (init start) ($acts random) (legal me unused)
  (legal random 0) (legal random 10) (legal random 50) (legal random 100)
  ($weight random 0 2) (<= ($weight random 0 4) (true start)) ($weight random 50 0) ($weight random 100 3)
  (<= (next (rolled ?n)) (does random ?n))
  (<= terminal (true (rolled ?n)))
  (<= (goal me ?n) (true (rolled ?n))))";

TEST_P(Engines, DrawChanceByItsWeights) {
  const Player player = open(loaded_die);
  const StateInfo position = player.machine->inspect(player.game->initial_state());
  EXPECT_THAT(position.choices[0].moves, ElementsAre(no_move));
  EXPECT_THAT(position.choices[1].weights, ElementsAre(6, 1, 0, 3));
  PlayoutPlan plan;
  plan.playouts_per_start = 40'000;
  EXPECT_NEAR(play_out(player, plan).mean_goal(0, 0), 31, 0.9);
  // A plan cannot change the odds of chance.
  plan.style.weights = {{}, {{integer_term(100), 1000}}};
  EXPECT_NEAR(play_out(player, plan).mean_goal(0, 0), 31, 0.9);
}

TEST_P(Engines, PlayOutByThePlansWeights) {
  const Player player =
      open(one_choice_with("(legal me 0) (legal me 30) (legal me 100) (<= (goal me ?n) (true (chose ?n)))"));
  PlayoutPlan plan;
  plan.playouts_per_start = 40'000;
  plan.style.weights = {{{integer_term(30), 0}, {integer_term(100), 3}}};
  EXPECT_NEAR(play_out(player, plan).mean_goal(0, 0), 75, 0.9);
  plan.style.weights = {{{integer_term(0), 0}, {integer_term(30), 0}, {integer_term(100), 0}}};
  EXPECT_NEAR(play_out(player, plan).mean_goal(0, 0), 130.0 / 3, 0.9);
}

TEST_P(Engines, ForceMovesAndCutPlayoutsOff) {
  const Player player = open(ruleset("tic_tac_toe"));
  PlayoutPlan plan;
  plan.playouts_per_start = 600;
  plan.record = true;
  plan.depth_limit = 3;
  // The second is illegal, and the third leaves the choice open.
  plan.forced = {{player.parse("(mark 2 2) noop"), player.parse("noop (mark 2 2)"), player.parse("- -")}};
  const PlayoutResults results = play_out(player, plan);
  EXPECT_EQ(results.steps, 1800U);
  EXPECT_EQ(results.finished(0), 0U);
  EXPECT_EQ(results.goal_sum(0, 0), 0U);
  ASSERT_EQ(results.records.size(), 600U);
  std::array<std::set<JointMove>, 3> played;
  for (const PlayoutRecord& record : results.records) {
    ASSERT_EQ(record.moves.size(), 3U);
    ASSERT_THAT(record.goals, testing::IsEmpty());
    for (std::size_t step = 0; step < 3; ++step) played[step].insert(record.moves[step]);
  }
  EXPECT_THAT(played[0], ElementsAre(plan.forced[0][0]));
  EXPECT_EQ(played[1].size(), 8U);
  EXPECT_FALSE(played[1].contains(plan.forced[0][1]));
  EXPECT_EQ(played[2].size(), 8U);
}

TEST_P(Engines, RecordPlayoutsThatReplay) {
  const Player player = open(ruleset("tic_tac_toe"));
  const std::array starts = {player.after({}), player.after({"(mark 1 1) noop"})};
  PlayoutPlan plan;
  plan.playouts_per_start = 20;
  plan.record = true;
  const PlayoutResults results = player.machine->play_out(std::array{&starts[0], &starts[1]}, plan, random);
  std::uint64_t steps = 0;
  std::array<std::uint64_t, 2> goals{};
  for (const PlayoutRecord& record : results.records) {
    State state = starts.at(record.start);
    for (const JointMove& moves : record.moves) state = player.machine->advance(state, moves).state;
    EXPECT_EQ(state, record.last);
    const StateInfo end = player.machine->inspect(state);
    ASSERT_TRUE(end.terminal);
    ASSERT_EQ(end.goals, record.goals);
    steps += record.moves.size();
    goals.at(record.start) += record.goals[0];
  }
  EXPECT_EQ(results.records.size(), 40U);
  EXPECT_EQ(results.steps, steps);
  EXPECT_THAT(goals, ElementsAre(results.goal_sum(0, 0), results.goal_sum(1, 0)));
}

TEST_P(Engines, StayUsableAfterACancellation) {
  const Player player = open(ruleset("tic_tac_toe"));
  const State start = player.after({});
  const auto sample = [&](std::uint64_t playouts) {
    Random seeded(5);
    const PlayoutResults results = player.machine->play_out_from(start, playouts, seeded);
    return std::pair(results.steps, results.goal_sum(0, 0));
  };
  const auto before = sample(700);
  const std::stop_source stop;
  stop.request_stop();
  // The last passes in the middle of the work, which would take days.
  for (const Deadline& deadline :
       {Deadline{Clock::time_point::max(), stop.get_token()}, Deadline::after(Seconds(-1)), Deadline{}}) {
    const bool midway = !deadline.passed();
    player.machine->set_deadline(midway ? Deadline::after(Seconds(0.01)) : deadline);
    EXPECT_THROW(sample(std::uint64_t{1} << 50U), Cancelled);
    EXPECT_THROW(player.machine->inspect(start), Cancelled);
    player.machine->set_deadline({});
    EXPECT_EQ(sample(700), before);
  }
}

TEST_P(Engines, ReportARoleWithNoMove) {
  const Player player = open(R"((role me) (init start) (<= (legal me go) (true start))
    (<= (next stuck) (does me go)) (<= terminal (true over)) (goal me 0))");
  EXPECT_EQ(thrown<RuleFault>([&] { return player.legal(player.after({"go"})); }),
            "me has no legal move, but the game is not over, in the state {stuck}");
  EXPECT_THAT(fault_in_playouts(player), HasSubstr("me has no legal move"));
}

TEST_P(Engines, ReportBadGoals) {
  const std::map<std::string, std::pair<std::string, std::string>> cases = {
      {"(<= (goal me 0) (true start))",
       {"me has no goal in the terminal state {(chose go)}", "me has no goal"}},
      {"(goal me 100) (goal me 5)", {"me has more than one goal (5 100)", "me has more than one goal"}},
      {"(goal me 101)", {"me has the goal 101", "not a whole number from 0 to 100"}},
      {"(goal me win)", {"me has the goal win", "not a whole number from 0 to 100"}}};
  for (const auto& [goals, messages] : cases) {
    const Player player = open(one_choice_with("(legal me go) " + goals));
    EXPECT_THAT(thrown<RuleFault>([&] { return player.machine->inspect(player.after({"go"})); }),
                HasSubstr(messages.first));
    EXPECT_THAT(fault_in_playouts(player), HasSubstr(messages.second));
  }
}

TEST_P(Engines, ReportAFaultRuleAndPlayOnElsewhere) {
  const Player player = open(R"((role me) (init start) (goal me 40) (<= terminal (true over))
    (<= (legal me bad) (true start)) (<= (legal me good) (true safe)) (<= (next over) (true safe))
    (<= ($fault (too big)) (does me bad)) (<= (next safe) (true start)))");
  EXPECT_EQ(thrown<RuleFault>([&] { return player.after({"bad"}); }),
            "the rule on line 3 reports a fault: (too big)");
  EXPECT_THAT(fault_in_playouts(player), HasSubstr("reports a fault"));
  EXPECT_EQ(player.machine->play_out_from(State(player.parse("safe")), 10, random).goal_sum(0, 0), 400U);
}

TEST_P(Engines, ReportAGameThatNeverEnds) {
  const Player player = open("(role me) (legal me go) (goal me 0) (<= terminal (true over))");
  EXPECT_THAT(fault_in_playouts(player), HasSubstr("has not ended after the limit of 20000 steps"));
}

CompileOptions with_work(Engine engine, std::uint64_t work) { return {engine, nullptr, work, {}, {}}; }

TEST(Compile, PicksTheCircuitOrSaysWhyNot) {
  const auto program = load(ruleset("tic_tac_toe"));
  EXPECT_EQ(compile(program).game->engine(), "circuit");
  EXPECT_EQ(compile(program).fallback_reason, "");
  const Compiled fallen = compile(program, with_work(Engine::automatic, 100));
  EXPECT_EQ(fallen.game->engine(), "relational");
  EXPECT_THAT(fallen.fallback_reason, HasSubstr("too large for the circuit engine"));
  EXPECT_EQ(perft(*fallen.game, 3), 504U);
  EXPECT_EQ(thrown<LimitError>([&] { return compile(program, with_work(Engine::circuit, 100)); }),
            fallen.fallback_reason);
}

TEST(Compile, CanBeCancelled) {
  CompileOptions options;
  options.deadline = Deadline::after(Seconds(-1));
  EXPECT_THROW(compile(load(ruleset("connect_four")), options), Cancelled);
}

TEST(Compile, LeavesTermsThatGrowToTheRelationalEngine) {
  const auto program = load(R"((role me) (init (tree leaf)) (legal me stop) (legal me grow) (goal me 0)
    (<= (next (tree (fork ?t ?t))) (true (tree ?t)) (does me grow))
    (<= (next over) (does me stop)) (<= terminal (true over)))");
  EXPECT_EQ(compile(program).game->engine(), "relational");
  const Player player(program);
  EXPECT_EQ(player.facts(player.after({"grow", "grow"})), "(tree (fork (fork leaf leaf) (fork leaf leaf)))");
  EXPECT_EQ(thrown<LimitError>([&] { return player.after(std::vector<std::string>(20, "grow")); }),
            "line 2: a term (fork ...) has grown past the limit of 10000 symbols");
  EXPECT_EQ(player.facts(player.after({"grow", "stop"})), "over");
}

TEST(Compile, LeavesABadWeightToBeFoundInPlay) {
  const auto program = load(std::string(loaded_die) + "($weight random 10 1000001)");
  const std::shared_ptr<const Game> game = compile(program).game;
  EXPECT_EQ(thrown<RuleFault>([&] { return game->make_machine()->inspect(game->initial_state()); }),
            fmt::format("line {}: the weight 1000001 is not a whole number from 0 to 1000000",
                        std::ranges::count(loaded_die, '\n') + 1));
}

}  // namespace
}  // namespace ludex::test
