#include <gmock/gmock.h>

#include <bit>

#include "tests/support/files.h"
#include "tests/support/games.h"

// Each way to steer playouts means the same in the lanes as step by step.
namespace ludex::test {
namespace {

using testing::DoubleNear;
using testing::Each;
using testing::ElementsAre;
using testing::Field;
using testing::Pair;

class Playouts : public testing::TestWithParam<Runner> {
 protected:
  static Player open(std::string_view rules) { return Player(rules, GetParam()); }

  static PlayoutResults play(const Player& player, const PlayoutPlan& plan,
                             const std::vector<State>& starts = {}) {
    if (GetParam().backend != nullptr && plan.style.by_heuristic == 0) {
      EXPECT_TRUE(player.game->get_ready_for(plan).has_value()) << "it left the lanes";
    }
    Random random(1);
    const std::vector<State> initial = {player.game->initial_state()};
    return player.machine->play_out(addresses_of(starts.empty() ? initial : starts), plan, random);
  }

  static bool was_played(const PlayoutResults& results, const PlayedMove& move, std::size_t playout) {
    return (results.played_in[move.first_word + playout / 64] >> playout % 64) % 2 != 0;
  }

  // The share of the playouts in which each move was made.
  static std::map<std::string, double> shares(const Player& player, PlayoutPlan plan,
                                              const std::vector<State>& starts = {}) {
    constexpr std::uint64_t playouts = 6000;
    plan.playouts_per_start = playouts;
    plan.moves_played = true;
    const PlayoutResults results = play(player, plan, starts);
    std::map<std::string, double> shares;
    for (const PlayedMove& move : results.played) {
      for (std::size_t playout = 0; playout < playouts; ++playout)
        shares[player.text({move.move})] += was_played(results, move, playout) ? 1.0 / playouts : 0;
    }
    return shares;
  }

  static auto share(const std::string& move, double expected) {
    return Pair(move, DoubleNear(expected, 0.025));
  }
};

INSTANTIATE_TEST_SUITE_P(, Playouts, testing::ValuesIn(every_runner()), name_of_runner);

constexpr std::string_view single_choice = R"(
  (role me) (init start) (legal me 0) (legal me 10) (legal me 20) (legal me 100) (<= (legal me 30) (not (true start)))
  (<= (next (chose ?n)) (does me ?n)) (<= terminal (true (chose ?n))) (<= (goal me ?n) (true (chose ?n))))";

TEST_P(Playouts, TakeTheBestRankedMoveWhenGreedy) {
  const Player player = open(single_choice);
  PlayoutPlan plan;
  plan.style.greed = 0.6;
  plan.style.ranking = {player.parse("30 unknown 20 0 100 10")};
  EXPECT_THAT(shares(player, plan),
              ElementsAre(share("0", 0.1), share("10", 0.1), share("100", 0.1), share("20", 0.7)));
  plan.style.greed = 1;
  plan.style.ranking = {player.parse("20 0")};
  EXPECT_THAT(shares(player, plan), ElementsAre(share("10", 0.5), share("100", 0.5)));
}

TEST_P(Playouts, FollowRepliesAndThenPreferences) {
  PlayoutPlan plan;
  plan.style.advice = true;
  const std::string preferences =
      std::string(single_choice) +
      "($preference me 0 0) ($preference me 10 2) (<= ($preference me 10 4) (true start))";
  EXPECT_THAT(shares(open(preferences + "($reply me 30)"), plan),
              ElementsAre(share("10", 0.75), share("100", 0.125), share("20", 0.125)));
  EXPECT_THAT(shares(open(preferences + "($reply me 0) (<= ($reply me 10) (true start))"), plan),
              ElementsAre(share("0", 0.5), share("10", 0.5)));
  EXPECT_EQ(
      shares(open(std::string(single_choice) + "(<= ($preference me ?n 0) (legal me ?n))"), plan).size(), 4U);
}

TEST_P(Playouts, TakeTheMovesThatTheHeuristicLikesBest) {
  const std::string liking =
      std::string(single_choice) + R"((likes 0 -3) (likes 10 7) (likes 20 7) (likes 100 2)
                                   (<= ($heuristic me ?v) (true (chose ?n)) (likes ?n ?v)))";
  PlayoutPlan plan;
  plan.style.by_heuristic = 0.6;
  EXPECT_THAT(shares(open(liking), plan),
              ElementsAre(share("0", 0.1), share("10", 0.4), share("100", 0.1), share("20", 0.4)));
  plan.style.by_heuristic = 1;
  plan.style.advice = true;
  EXPECT_THAT(shares(open(liking + "($reply me 0) ($reply me 100)"), plan), ElementsAre(share("100", 1)));
}

TEST_P(Playouts, TakeAWinBeforeAnythingElse) {
  const Player player = open(ruleset("tic_tac_toe"));
  PlayoutPlan plan;
  plan.style.decisive = true;
  plan.style.greed = 1;
  plan.style.ranking = {player.parse("(mark 3 3) (mark 1 3)"), {}};
  const State two_in_a_row =
      player.after({"(mark 1 1) noop", "noop (mark 3 1)", "(mark 1 2) noop", "noop (mark 3 2)"});
  EXPECT_THAT(shares(player, plan, {two_in_a_row}), ElementsAre(share("(mark 1 3)", 1), share("noop", 1)));
}

TEST_P(Playouts, CannotSeeAWinThatDependsOnAnothersChoice) {
  const Player player =
      open(std::string(single_choice) + "(role you) (legal you a) (legal you b) (goal you 0)");
  PlayoutPlan plan;
  plan.style.decisive = true;
  EXPECT_THAT(shares(player, plan), testing::Contains(share("100", 0.25)));
}

TEST_P(Playouts, MakeForcedMovesWhereTheyAreLegal) {
  const Player player = open(std::string(single_choice) + "($reply me 0)");
  PlayoutPlan plan;
  plan.style.advice = true;
  plan.forced = {{player.parse("20")}};
  EXPECT_THAT(shares(player, plan), ElementsAre(share("20", 1)));
  plan.forced = {{player.parse("30")}};
  EXPECT_THAT(shares(player, plan), ElementsAre(share("0", 1)));
}

// Chance rolls in every other step. The score is the three rolls as digits, and so is the heuristic.
constexpr std::string_view three_rolls = R"(
  (role me) (role random) (init (step 0)) (init (total 0)) (legal me wait)
  (<= rolling (true (step ?s)) ($modulo ?s 2 0))
  (<= (legal random ?n) rolling ($between 1 3 ?n)) (<= (legal random 0) (not rolling))
  (<= (next (step ?t)) (true (step ?s)) ($less ?s 5) ($add ?s 1 ?t))
  (<= (next (total ?c)) rolling (true (total ?a)) ($less ?a 100) (does random ?n) ($multiply ?a 10 ?b) ($add ?b ?n ?c))
  (<= (next (total ?a)) (not rolling) (true (total ?a)))
  (<= terminal (true (step 5))) (goal me 50)
  (<= ($score me ?b) (true (total ?a)) ($subtract 0 ?a ?b))
  (<= ($heuristic me ?a) (true (total ?a))))";

TEST_P(Playouts, KeepToARunOfChanceAndReportScores) {
  const Player player = open(three_rolls);
  PlayoutPlan plan;
  plan.endings = true;
  plan.playouts_per_start = 300;
  plan.chance_sequence = player.parse("3 1 2");
  plan.chance_made = {0, 1};
  const PlayoutResults results = play(player, plan, {player.after({}), player.after({"wait 2"})});
  for (std::size_t playout = 0; playout < 600; ++playout) {
    ASSERT_EQ(results.ending(playout, 0).goal, 50);
    ASSERT_EQ(results.ending(playout, 0).points, playout < 300 ? -312 : -212);
  }
}

TEST_P(Playouts, AskTheHeuristicWhereTheyAreCutOff) {
  const Player player = open(three_rolls);
  PlayoutPlan plan;
  plan.endings = true;
  plan.playouts_per_start = 100;
  plan.chance_sequence = player.parse("3 1 2");
  plan.depth_limit = 2;
  const PlayoutResults results =
      play(player, plan,
           {player.after({}), player.after({"wait 2"}), player.after({"wait 2", "wait 0", "wait 2"})});
  EXPECT_EQ(results.steps, 600U);
  const auto ending = [&](std::size_t start) {
    return std::pair(results.ending(100 * start + 99, 0).goal, results.ending(100 * start + 99, 0).points);
  };
  EXPECT_EQ(ending(0), std::pair(no_goal, 3));
  EXPECT_EQ(ending(1), std::pair(no_goal, 23));
  EXPECT_EQ(ending(2), std::pair(50, -223));
}

TEST_P(Playouts, ReportEachPlayoutsOwnMovesAndEnding) {
  const Player player = open(single_choice);
  PlayoutPlan plan;
  plan.endings = plan.moves_played = true;
  plan.playouts_per_start = 7;
  const PlayoutResults results = play(player, plan, std::vector(200, player.after({})));
  ASSERT_EQ(results.played.size(), 4U);
  for (const PlayedMove& move : results.played) {
    for (std::size_t playout = 0; playout < 1400; ++playout)
      ASSERT_EQ(was_played(results, move, playout),
                results.ending(playout, 0).goal == integer_value(move.move));
  }
}

// Each step ends the game with probability 1/8, and the score counts them.
constexpr std::string_view until_a_one = R"(
  (role me) (init (steps 0)) (<= (legal me ?n) ($between 1 8 ?n)) (<= (next over) (does me 1))
  (<= (next (steps ?t)) (true (steps ?s)) ($less ?s 200) ($add ?s 1 ?t))
  (<= terminal (true over)) (<= terminal (true (steps 200))) (goal me 100) (<= ($score me ?s) (true (steps ?s))))";

TEST_P(Playouts, ReportTheirLengths) {
  const Player player = open(until_a_one);
  for (const bool steered : {false, true}) {
    PlayoutPlan plan;
    plan.endings = plan.lengths = true;
    plan.moves_played = steered;
    plan.playouts_per_start = 700;
    const PlayoutResults results = play(player, plan, {player.after({}), player.after({"2", "2"})});
    for (std::size_t playout = 0; playout < 1400; ++playout)
      ASSERT_EQ(results.lengths[playout] + (playout < 700 ? 0 : 2), results.ending(playout, 0).points);
  }
}

TEST_P(Playouts, KeepToTheirOwnStartsWhenSomeTakeFarLonger) {
  const Player player = open(repeat("(after # +)", 30) + R"(
    (role me) (init (at 0)) (init (turn a)) (legal me on) (legal me near) (other a b) (other b a)
    (<= (next (turn ?q)) (true (turn ?p)) (other ?p ?q))
    (<= (next (at ?n)) (does me ?any) (true (at ?m)) (after ?m ?n))
    (<= (next far) (true (at 0)) (does me on)) (<= (next far) (true far))
    (<= terminal (true (at 30))) (<= terminal (true (at 3)) (not (true far)))
    (<= (goal me ?n) (true (at ?n))))");
  PlayoutPlan plan;
  plan.playouts_per_start = 2100;
  plan.endings = plan.lengths = true;
  const PlayoutResults results = play(player, plan, {player.after({"near", "on"}), player.after({"on"})});
  for (const auto& [start, goal, length] : {std::array<std::size_t, 3>{0, 3, 1}, {1, 30, 29}}) {
    EXPECT_EQ(results.finished(start), 2100U);
    EXPECT_EQ(results.goal_sum(start, 0), 2100 * goal);
    const auto first = results.lengths.begin() + static_cast<std::ptrdiff_t>(2100 * start);
    EXPECT_EQ(std::count(first, first + 2100, length), 2100);
  }
}

TEST_P(Playouts, LeaveOnlyTheLongestBehind) {
  const Player player = open(until_a_one);
  PlayoutPlan plan;
  plan.endings = plan.lengths = true;
  plan.playouts_per_start = 500;
  plan.stragglers = 0.1;
  const PlayoutResults results = play(player, plan);
  EXPECT_EQ(results.faults, 0U);
  EXPECT_GE(results.finished(0), 450U);
  EXPECT_EQ(results.finished(0) < 500, player.game->lanes() > 1);
  EXPECT_EQ(std::ranges::count(results.endings, 100, &Ending::goal), results.finished(0));
  EXPECT_GT(std::ranges::max(results.lengths), 12U);
}

TEST_P(Playouts, WaitForThoseThatAreHardlyLongerThanTheRest) {
  const Player player = open(three_rolls);
  PlayoutPlan plan;
  plan.stragglers = 0.5;
  std::vector<State> starts(9, player.after({"wait 2"}));
  starts.push_back(player.after({}));
  EXPECT_EQ(play(player, plan, starts).finished(9), 1U);
}

TEST_P(Playouts, TraceOneWithoutChangingAny) {
  const Player player = open(ruleset("tic_tac_toe"));
  PlayoutPlan plan;
  plan.endings = true;
  plan.playouts_per_start = 900;
  const PlayoutResults plain = play(player, plan);
  for (const std::size_t playout : {0, 1, 2, 3, 700, 899}) {
    plan.traced = playout;
    const PlayoutResults traced = play(player, plan);
    EXPECT_EQ(traced.steps, plain.steps);
    ASSERT_GE(traced.trace.size(), 6U);
    EXPECT_EQ(traced.trace.front(), player.after({}));
    EXPECT_THAT(player.machine->inspect(traced.trace.back()).goals,
                ElementsAre(plain.ending(playout, 0).goal, plain.ending(playout, 1).goal));
  }
}

TEST_P(Playouts, LoseOnlyThoseThatMeetAFaultIfTolerant) {
  const Player player = open(R"(
    (role me) (init start) (way fine) (way goalless) (way stuck) (way broken)
    (<= (legal me ?w) (true start) (way ?w)) (<= (next ?w) (does me ?w)) (<= ($fault oops 1) (does me broken))
    (<= terminal (true fine)) (<= terminal (true goalless)) (<= (goal me 70) (true fine)))");
  for (const bool steered : {false, true}) {
    PlayoutPlan plan;
    plan.playouts_per_start = 4000;
    plan.endings = true;
    plan.moves_played = steered;
    EXPECT_THROW(play(player, plan), RuleFault);
    plan.tolerant = true;
    const PlayoutResults results = play(player, plan);
    EXPECT_NEAR(static_cast<double>(results.finished(0)), 1000, 110);
    EXPECT_EQ(results.faults + results.finished(0), 4000U);
    EXPECT_EQ(results.goal_sum(0, 0), 70 * results.finished(0));
    EXPECT_THAT(results.endings, Each(Field(&Ending::goal, testing::AnyOf(70, no_goal))));
  }
}

}  // namespace
}  // namespace ludex::test
