#include <gmock/gmock.h>

#include "match/match.h"
#include "tests/support/games.h"

namespace ludex::test {
namespace {

using testing::ElementsAre;

// Chance rolls a die in each of six steps, while the player picks a side.
constexpr std::string_view six_rolls = R"(
  (role me) (role random) (init (at 0)) (then 0 1) (then 1 2) (then 2 3) (then 3 4) (then 4 5) (then 5 6)
  (legal me left) (legal me right) (<= (legal random (roll ?n)) (then ?m ?n))
  (<= (next (at ?n)) (true (at ?m)) (then ?m ?n)) (<= terminal (true (at 6))) (goal me 0))";

class Diarist final : public Agent {
 public:
  explicit Diarist(std::vector<std::string>& log) : log_(log) { log_.emplace_back("made"); }

  Move choose(const Turn& turn, const Budget& /*budget*/) override {
    log_.emplace_back("asked");
    return turn.legal_moves.front();
  }
  void observe(const Observation& /*observation*/) override { log_.emplace_back("told"); }

 private:
  std::vector<std::string>& log_;
};

TEST(SteppedMatch, RemakesAnAgentOnlyIfItKnowsTooMuch) {
  const Player player(six_rolls);
  MatchHistory history(*player.machine, {});
  for (int step = 0; step < 2; ++step) history.add(*player.machine, player.parse("left (roll 1)"));
  std::vector<std::string> log;
  SeatedAgent seat(history, 0, {}, [&] { return std::make_unique<Diarist>(log); });
  const auto calls_to_ask_at = [&](std::size_t step) {
    seat.think(step, {});
    return std::exchange(log, {});
  };
  EXPECT_THAT(calls_to_ask_at(1), ElementsAre("made", "told", "asked"));
  seat.forget_from(1);
  EXPECT_THAT(calls_to_ask_at(2), ElementsAre("told", "asked"));
  EXPECT_THAT(calls_to_ask_at(0), ElementsAre("made", "asked"));
  EXPECT_THAT(calls_to_ask_at(1), ElementsAre("told", "asked"));
  seat.forget_from(0);
  EXPECT_THAT(calls_to_ask_at(2), ElementsAre("made", "told", "told", "asked"));
}

class Absentee final : public OutsideAgent {
 public:
  explicit Absentee(bool misses) : misses_(misses) {}

  void send_start(const TimeControl& /*control*/) override {}
  std::optional<Miss> await_start() override { return std::nullopt; }
  void send_turn() override {}
  Answer await_move(std::span<const Move> legal_moves) override {
    return misses_ ? Answer{no_move, Miss{}} : Answer{legal_moves.front()};
  }
  void finish() override {}

 private:
  bool misses_;
};

TEST(SteppedMatch, DealsAlikeWhetherOrNotAPlayerMissesItsMoves) {
  const Player player(six_rolls);
  const auto rolls = [&](bool misses) {
    const std::array<std::unique_ptr<Agent>, 2> agents = {std::make_unique<Absentee>(misses), nullptr};
    Random chance(1);
    MatchRecord record;
    play_match(*player.machine, agents, {}, chance, record);
    EXPECT_EQ(record.efforts[0].substituted, misses ? 6U : 0U);
    std::vector<Move> moves;
    for (const JointMove& step : record.moves) moves.push_back(step[1]);
    return moves;
  };
  EXPECT_EQ(rolls(true), rolls(false));
}

}  // namespace
}  // namespace ludex::test
