#include <gmock/gmock.h>

#include "search/book/book.h"
#include "tests/support/games.h"

namespace ludex::test {
namespace {

class Openings {
 public:
  explicit Openings(std::string_view rules)
      : player_(rules), book_(book::Book::empty_for(player_.game->traits())) {}

  void add(int times, const std::vector<std::string>& steps, std::size_t depth = 10) {
    std::vector<JointMove> moves;
    for (const std::string& step : steps) moves.push_back(player_.parse(step));
    const std::vector<int> goals = player_.machine->inspect(player_.after(steps)).goals;
    for (int game = 0; game < times; ++game) book_.add_game(*player_.machine, moves, goals, depth);
  }

  const book::Entry& start() {
    book_.back_up();
    return start_as_it_is();
  }

  const book::Entry& start_as_it_is() {
    return book_.entries.at(player_.game->initial_state().key(player_.game->terms()));
  }

  double odds_of(const std::string& move, Role role = 0) {
    const std::vector<book::Option>& options = start().options[role];
    return std::ranges::find(options, move, &book::Option::move)->odds;
  }

 private:
  Player player_;
  book::Book book_;
};

constexpr std::string_view trap = R"(
  (role me) (role you) (init (turn me)) (<= ($acts ?r) (true (turn ?r)))
  (legal me safe) (legal me trap) (legal you fall) (legal you refute)
  (<= (next (turn you)) (does me trap)) (<= (next (score 50)) (does me safe))
  (<= (next (score 0)) (does you refute)) (<= (next (score 100)) (does you fall))
  (<= terminal (true (score ?n)))
  (<= (goal me ?n) (true (score ?n))) (<= (goal you ?m) (true (score ?n)) ($subtract 100 ?n ?m)))";

TEST(BookBackUp, ValuesAMoveByItsBestReplyAndNotByItsMean) {
  Openings openings(trap);
  openings.add(2, {"safe -"});
  openings.add(50, {"trap -", "- fall"});
  EXPECT_EQ(openings.odds_of("trap"), 1);
  openings.add(1, {"trap -", "- refute"});
  EXPECT_EQ(openings.odds_of("safe"), 1);
  EXPECT_THAT(openings.start().values, testing::ElementsAre(50, 50));
}

TEST(BookBackUp, TakesTheMeanOfTheGamesBeyondItsDepth) {
  Openings openings(trap);
  openings.add(30, {"trap -", "- fall"}, 1);
  openings.add(10, {"trap -", "- refute"}, 1);
  EXPECT_THAT(openings.start().values, testing::ElementsAre(75, 25));
}

TEST(BookBackUp, WeighsChanceByItsOddsAndNotByHowItFell) {
  Openings openings(R"(
    (role me) (role random) (init start) ($weight random win 3)
    (legal me gamble) (legal me keep) (legal random lose) (legal random win)
    (<= (next (got 50)) (does me keep))
    (<= (next (got 100)) (does me gamble) (does random win))
    (<= (next (got 0)) (does me gamble) (does random lose))
    (<= terminal (true (got ?n))) (<= (goal me ?n) (true (got ?n))))");
  openings.add(20, {"keep win"});
  openings.add(19, {"gamble lose"});
  openings.add(1, {"gamble win"});
  EXPECT_EQ(openings.odds_of("gamble"), 1);
  EXPECT_EQ(openings.start().options[0].front().value, 75);
}

TEST(BookBackUp, MixesSimultaneousMoves) {
  Openings openings(R"(
    (role row) (role column) (init start)
    (pay up left 100) (pay up right 0) (pay down left 0) (pay down right 25)
    (<= (legal row ?a) (pay ?a ?b ?n)) (<= (legal column ?b) (pay ?a ?b ?n))
    (<= (next (paid ?n)) (does row ?a) (does column ?b) (pay ?a ?b ?n)) (<= terminal (true (paid ?n)))
    (<= (goal row ?n) (true (paid ?n))) (<= (goal column ?m) (true (paid ?n)) ($subtract 100 ?n ?m)))");
  for (const char* step : {"up left", "up right", "down left", "down right"}) openings.add(3, {step});
  EXPECT_NEAR(openings.odds_of("up"), 0.2, 1e-9);
  EXPECT_NEAR(openings.odds_of("left", 1), 0.2, 1e-9);
  EXPECT_NEAR(openings.start().values[0], 20, 1e-9);
}

TEST(BookBackUp, TakesASmallLeadForLuck) {
  const auto trap_beats_safe_after = [](int tens_of_games) {
    Openings openings(trap);
    openings.add(2, {"safe -"});
    openings.add(7 * tens_of_games, {"trap -", "- fall"}, 1);
    openings.add(3 * tens_of_games, {"trap -", "- refute"}, 1);
    const book::Entry& start = openings.start();
    return start.overrules(0, start.options[0].back(), "safe");
  };
  EXPECT_FALSE(trap_beats_safe_after(1));
  EXPECT_TRUE(trap_beats_safe_after(2));
}

TEST(BookBackUp, TakesAMoveThatItHardlyTriedForAnOrdinaryOne) {
  const auto trap_beats_waiting = [](int wins, int lost_waits) {
    Openings openings(
        std::string(trap) +
        "(legal me wait) (<= (next (turn you)) (does me wait)) (<= (next late) (does me wait))");
    openings.add(wins, {"trap -", "- fall"}, 1);
    openings.add(wins, {"safe -"});
    openings.add(lost_waits, {"wait -", "- refute"}, 1);
    const book::Entry& start = openings.start();
    return start.overrules(0, *std::ranges::find(start.options[0], "trap", &book::Option::move), "wait");
  };
  for (const int lost_waits : {0, 1}) {
    EXPECT_FALSE(trap_beats_waiting(4, lost_waits));
    EXPECT_TRUE(trap_beats_waiting(16, lost_waits));
  }
}

// Each back-up reads every step, so doing one after each game would take quadratic time.
TEST(BookBackUp, GrowsRarerAsAPositionGainsSteps) {
  Openings openings(R"(
    (role me) (init start) (<= (legal me ?n) ($between 1 2000 ?n)) (<= terminal (not (true start))) (goal me 100))");
  std::size_t steps_read = 0;
  for (int game = 1; game <= 2000; ++game) {
    openings.add(1, {std::to_string(game)});
    if (openings.start_as_it_is().games_since_back_up == 0)
      steps_read += openings.start_as_it_is().steps.size();
  }
  EXPECT_LT(steps_read, 20 * 2000U);
  EXPECT_EQ(openings.start().options[0].size(), 2000U);
}

TEST(BookBackUp, EndsWhereStatesRepeat) {
  Openings openings(R"(
    (role me) (init on) (legal me stop) (legal me wait) (<= (next on) (does me wait))
    (<= terminal (not (true on))) (goal me 100))");
  openings.add(10, {"wait", "wait", "stop"});
  EXPECT_EQ(openings.start().games, 10U);
  EXPECT_EQ(openings.odds_of("stop"), 1);
}

}  // namespace
}  // namespace ludex::test
