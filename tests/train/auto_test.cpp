#include <gmock/gmock.h>

#include "learn/train/start_clock.h"
#include "search/net/network_file.h"
#include "tests/app/run_command.h"
#include "tests/train/trained.h"

namespace ludex::test {
namespace {

using testing::HasSubstr;
using testing::Not;

class AutoWithANetwork : public testing::Test {
 protected:
  AutoWithANetwork() : earlier_teacher_(automatic::teacher.exchange(teach)) { current = this; }
  ~AutoWithANetwork() override { automatic::teacher = earlier_teacher_; }

  // It ends the start clock, so that the test need not wait.
  static std::optional<net::Network> teach(const Game& /*game*/, const automatic::Allowance& allowance) {
    current->allowances.push_back(allowance);
    current->stop.request_stop();
    return current->network("bestfirst");
  }

  net::Network network(const std::string& search) {
    net::Network made = Untrained(player).network;
    made.provenance.search = search;
    return made;
  }

  std::string note_of_a_move(Agent& agent) const {
    const State& state = player.game->initial_state();
    agent.choose({player.machine->inspect(state).choices[0].moves, &state}, {{}, 50});
    return agent.report().note;
  }

  static inline AutoWithANetwork* current = nullptr;
  Player player = bundled("hex", {{"size", "8"}});
  std::vector<automatic::Allowance> allowances;
  std::stop_source stop;

 private:
  automatic::Teacher earlier_teacher_;
};

TEST_F(AutoWithANetwork, LearnsInALongStartClock) {
  const std::unique_ptr<Agent> agent = AgentSpec("auto:memory=40").create({*player.game, 0, 1, 2});
  const Deadline end{Deadline::after(Seconds(3600)).time, stop.get_token()};
  agent->prepare({end});
  ASSERT_EQ(allowances.size(), 1U);
  EXPECT_LT(allowances.front().deadline.time, end.time);
  EXPECT_EQ(allowances.front().threads, 2U);
  EXPECT_EQ(allowances.front().memory_mib, 40U);
  EXPECT_THAT(note_of_a_move(*agent), HasSubstr("by bestfirst"));
}

TEST_F(AutoWithANetwork, DoesNotLearnInAShortOneOrIfForbidden) {
  stop.request_stop();
  for (const auto& [spec, seconds] :
       {std::pair("auto", 30), {"auto:net=none", 3600}, {"auto:level=hard", 3600}})
    AgentSpec(spec)
        .create({*player.game, 0, 1})
        ->prepare({{Deadline::after(Seconds(seconds)).time, stop.get_token()}});
  EXPECT_THAT(allowances, testing::IsEmpty());
}

TEST_F(AutoWithANetwork, ALessonThatIsStoppedGivesNothing) {
  stop.request_stop();
  EXPECT_FALSE(train::learn_in_the_start_clock(
      *player.game, {{Deadline::after(Seconds(3600)).time, stop.get_token()}, 1, 1024, 1}));
}

TEST_F(AutoWithANetwork, MayUseItOnlyToOpen) {
  const net::LentNetwork lent(network("opening"));
  const std::unique_ptr<Agent> agent =
      AgentSpec("auto").with("net", lent.path().string()).create({*player.game, 0, 1});
  EXPECT_THAT(note_of_a_move(*agent), HasSubstr("by bestfirst"));
  for (const Move move : player.parse("(place 1 1) (place 1 2) (place 1 3) (place 1 4)"))
    agent->observe({move, {}, {move, no_move}});
  EXPECT_THAT(note_of_a_move(*agent), Not(HasSubstr("net=")));
}

TEST(Levels, EachBeatsTheOneBelow) {
  const Player player = bundled("hex", {{"size", "6"}});
  EXPECT_GT(series(player, {"auto:level=easy", "auto:level=beginner"}, 20, 100'000).mean_goal(), 65);
  EXPECT_GT(series(player, {"auto:level=medium", "auto:level=easy"}, 20, 100'000).mean_goal(), 55);
}

TEST(Levels, AreChosenInPlay) {
  EXPECT_THAT(run({"play", "tic_tac_toe", "auto", "auto:memory=9", "--level", "easy"}).out,
              HasSubstr("auto:memory=9,level=easy"));
  EXPECT_THAT(run({"play", "tic_tac_toe", "auto", "mcts", "--level", "easy"}).err,
              HasSubstr("mcts has no levels"));
}

}  // namespace
}  // namespace ludex::test
