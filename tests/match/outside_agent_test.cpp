#include <gmock/gmock.h>

#include "match/referee.h"
#include "tests/support/games.h"

namespace ludex::test {
namespace {

using testing::ElementsAre;

constexpr std::string_view two_steps = R"(
  (role away) (role home) (init first) (<= (legal ?r go) (role ?r))
  (<= (next second) (true first)) (<= (next over) (true second)) (<= terminal (true over))
  (<= (goal ?r 50) (role ?r)))";

class Worker final : public Agent {
 public:
  explicit Worker(std::vector<std::string>& log) : log_(log) {}

  Move choose(const Turn& turn, const Budget& /*budget*/) override {
    log_.emplace_back("choose");
    report_.nodes = 3;
    report_.playouts = 20;
    return turn.legal_moves.front();
  }

 private:
  std::vector<std::string>& log_;
};

// It is late for the start and for its second move.
class Latecomer final : public OutsideAgent {
 public:
  explicit Latecomer(std::vector<std::string>& log) : log_(log) {}

  void send_start(const TimeControl& /*control*/) override { log_.emplace_back("start"); }
  std::optional<Miss> await_start() override { return Miss{Miss::Kind::late}; }
  void send_turn() override { log_.emplace_back("send"); }
  Answer await_move(std::span<const Move> legal_moves) override {
    log_.emplace_back("await");
    if (++asked_ == 1) return {legal_moves.front(), {}, Seconds(1)};
    return {no_move, Miss{Miss::Kind::late}, Seconds(2)};
  }
  void finish() override { log_.emplace_back("finish"); }

 private:
  std::vector<std::string>& log_;
  int asked_ = 0;
};

class OutsideAgentInAMatch : public testing::Test {
 protected:
  OutsideAgentInAMatch() {
    const std::array<std::unique_ptr<Agent>, 2> agents = {std::make_unique<Latecomer>(log),
                                                          std::make_unique<Worker>(log)};
    Random chance(1);
    play_match(*player.machine, agents, {}, chance, record);
  }

  Player player{two_steps};
  std::vector<std::string> log;
  MatchRecord record;
};

TEST_F(OutsideAgentInAMatch, ThinksWhileTheOthersDo) {
  EXPECT_THAT(log, ElementsAre("start", "send", "choose", "await", "send", "choose", "await", "finish"));
}

TEST_F(OutsideAgentInAMatch, GetsALegalMoveForEachThatItMisses) {
  EXPECT_EQ(player.text(record.moves[1]), "go go");
  ASSERT_EQ(record.incidents.size(), 2U);
  EXPECT_EQ(record.incidents[0].step, std::nullopt);
  EXPECT_EQ(record.incidents[1].step, 1U);
  EXPECT_EQ(record.efforts[0].substituted, 1U);
  EXPECT_EQ(record.efforts[1].substituted, 0U);
}

TEST_F(OutsideAgentInAMatch, HasItsEffortRecordedBesideTheOthers) {
  EXPECT_EQ(record.efforts[0].moves, 2U);
  EXPECT_EQ(record.efforts[0].time, Seconds(3));
  EXPECT_EQ(record.efforts[1].moves, 2U);
  EXPECT_EQ(record.efforts[1].nodes, 6U);
  EXPECT_EQ(record.efforts[1].playouts, 40U);
  EXPECT_EQ(record.times.size(), 3U);
}

}  // namespace
}  // namespace ludex::test
