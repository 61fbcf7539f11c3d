#include <fmt/format.h>
#include <gmock/gmock.h>

#include <list>

#include "protocols/ggp/player/hosted_match.h"
#include "tests/support/games.h"
#include "tests/support/ggp_server.h"

namespace ludex::test {
namespace {

using testing::AllOf;
using testing::AnyOf;
using testing::HasSubstr;
using testing::StartsWith;

#if defined(__SANITIZE_ADDRESS__) || defined(__SANITIZE_THREAD__)
constexpr bool allocation_can_fail = false;
#else
constexpr bool allocation_can_fail = true;
#endif

TEST(GgpMargin, GrowsWithTheClockUnlessItIsSet) {
  ggp::PlayerSettings settings{AgentSpec("random")};
  EXPECT_EQ(ggp::margin_for(Seconds(1), settings), Seconds(0.25));
  EXPECT_EQ(ggp::margin_for(Seconds(5), settings), Seconds(1));
  EXPECT_EQ(ggp::margin_for(Seconds(60), settings), Seconds(2));
  settings.margin = Seconds(3);
  EXPECT_EQ(ggp::margin_for(Seconds(60), settings), Seconds(3));
  EXPECT_EQ(ggp::margin_for(Seconds(1), settings), Seconds(1));
}

TEST(GgpFaults, TheWatchdogAnswersForAnAgentThatHangs) {
  const GgpServer server({"--agent", "rogue:does=hang", "--margin", "599.5s"});
  EXPECT_EQ(server.start("Left", ladder, "1200 600"), "ready");
  EXPECT_EQ(server.ask("(play m nil)"), "(climbBy 2)");
  EXPECT_TRUE(server.logs("by the watchdog"));
  EXPECT_EQ(server.ask("(play m ((climbBy 2) Rest))"), "Rest");
  EXPECT_THAT(server.ask("(play m (Rest (climbBy 1)))"), StartsWith("(climbBy"));
  EXPECT_EQ(server.ask("(abort m)"), "aborted");
}

TEST(GgpFaults, AWorkerWhoseAgentNeverStopsIsReplaced) {
  const GgpServer server({"--agent", "rogue:does=hang"});
  EXPECT_EQ(server.start("Left", ladder, "60 0.1"), "ready");
  const Deadline patience = Deadline::after(Seconds(30));
  while (server.log().find("the agent does not stop") == std::string::npos && !patience.passed())
    EXPECT_NE(server.ask("(play m nil)"), "busy");
  EXPECT_TRUE(server.logs("the worker process was lost"));
  EXPECT_EQ(server.ask("(stop m ((climbBy 1) Rest))"), "done");
  EXPECT_TRUE(server.logs("m: 1 step"));
}

TEST(GgpFaults, AFailureOfTheAgentCostsOnlyThatSearch) {
  for (const std::string deed : {"throw", "cheat", "hoard"}) {
    if (deed == "hoard" && !allocation_can_fail) continue;
    const GgpServer server({"--agent", "rogue:does=" + deed, "--memory", "256"});
    EXPECT_EQ(server.start("Left", ladder), "ready");
    EXPECT_EQ(server.ask("(play m nil)"), "(climbBy 2)") << deed;
    EXPECT_TRUE(server.logs("the agent failed"));
    EXPECT_EQ(server.ask("(play m ((climbBy 1) Rest))"), "Rest");
    EXPECT_EQ(server.ask("(play m (Rest (climbBy 1)))"), "(climbBy 2)") << deed;
  }
}

TEST(GgpFaults, ALostWorkerIsReplacedAndCatchesUp) {
  const GgpServer server({"--agent", "rogue:does=crash"});
  EXPECT_EQ(server.start("right", ladder), "ready");
  EXPECT_EQ(server.ask("(play m nil)"), "Rest");
  EXPECT_THAT(server.ask("(play m ((climbBy 2) Rest))"), AnyOf("(climbBy 1)", "(climbBy 2)"));
  EXPECT_TRUE(server.logs("the worker process was lost: it was killed by signal 9"));
  EXPECT_EQ(server.ask("(play m (Rest (climbBy 2)))"), "Rest");
  EXPECT_EQ(server.ask("(stop m ((climbBy 1) Rest))"), "done");
  EXPECT_TRUE(server.logs("3 steps, goal 100 for left"));
}

TEST(GgpFaults, ItMovesLegallyWhereTheRulesAreAtFault) {
  const GgpServer server({"--agent", "mcts"});
  // After the first step the other role has no move, and at the end nobody has a goal.
  EXPECT_EQ(
      server.start("me",
                   "(role me) (role other) (init first) (<= (legal ?r a) (role ?r) (true first))"
                   "(<= (legal me b) (true first)) (<= (legal me c) (true second))"
                   "(<= (next second) (true first)) (<= terminal (true over)) (<= (goal me 0) (true first))",
                   "0.2 1"),
      "ready");
  EXPECT_THAT(server.ask("(play m nil)"), AnyOf("a", "b"));
  EXPECT_EQ(server.ask("(play m (a a))"), "c");
}

TEST(GgpFaults, RulesThatCannotBePlayedAreRefusedWithTheCause) {
  TemporaryFolder folder;
  const GgpServer server;
  EXPECT_THAT(server.start("r", "(role r) (<= (legal r ?m) (role r)) (goal r 0) terminal"),
              AllOf(StartsWith("error: rules:2:"), HasSubstr("?m")));
  EXPECT_THAT(server.start("nobody", ladder), HasSubstr("no role nobody; its roles are left right"));
  EXPECT_THAT(server.start("r", ""), HasSubstr("no rules"));
  EXPECT_THAT(server.start("r", repeat("(f ", 5000) + repeat(")", 5000)), HasSubstr("nest deeper"));
  const std::string file = folder.write("game.gdl", "role(r) legal(r, a) goal(r, 0) terminal");
  EXPECT_THAT(server.start("r", fmt::format("include \"{}\"", file)), StartsWith("error:"));
  EXPECT_EQ(server.start("Left", ladder), "ready");
}

TEST(GgpFaults, RulesThatNeedTooMuchMemoryAreRefused) {
  if (!allocation_can_fail) GTEST_SKIP() << "the sanitizers end a process that runs out of memory";
  const GgpServer server({"--memory", "128"});
  const std::string wide = repeat("?a ?b ?c ", 300);
  EXPECT_THAT(server.start("r", repeat("(n #) ", 100) + "(<= (init (f " + wide + ")) (n ?a) (n ?b) (n ?c))" +
                                    "(role r) (legal r a) (goal r 0) (<= terminal (true over))"),
              HasSubstr("more than the limit of 128 MiB"));
  EXPECT_EQ(server.start("Left", ladder), "ready");
}

TEST(GgpFaults, BadRequestsAreRefusedWhileTheMatchGoesOn) {
  const GgpServer server({"--request-timeout", "300ms"});
  EXPECT_EQ(server.start("right", ladder), "ready");
  const Connection stalled(server.port());
  stalled.send("POST / HTTP/1.0\r\nContent-Length: 20\r\n\r\n(play m");
  const Connection cut_short(server.port());
  cut_short.send("POST / HTTP/1.0\r\nContent-Length: 20\r\n\r\n(abort m");
  cut_short.finish_sending();

  EXPECT_THAT(server.exchange(post("(play m (a)")),
              AllOf(StartsWith("HTTP/1.0 400"), HasSubstr("never closed")));
  EXPECT_THAT(server.exchange("POST / HTTP/1.0\r\nContent-Length: 99999999999\r\n\r\n("),
              StartsWith("HTTP/1.0 413"));
  EXPECT_THAT(server.exchange(std::string("\x16\x03\0\x01\n\xFF\0\n\n", 9)), StartsWith("HTTP/1.0 400"));
  EXPECT_THAT(server.ask("(play m (" + std::string(1'100'000, 'a') + "))"), HasSubstr("limit of 1 MiB"));
  EXPECT_THAT(cut_short.read_all(), HasSubstr("cut short"));
  EXPECT_THAT(stalled.read_all(), StartsWith("HTTP/1.0 408"));
  EXPECT_EQ(server.ask("(play m nil)"), "Rest");
}

TEST(GgpFaults, IdleConnectionsCannotLockTheManagerOut) {
  const GgpServer server({"--request-timeout", "10min"});
  std::list<Connection> idle;
  while (idle.size() < 300) idle.emplace_back(server.port());
  EXPECT_EQ(server.ask("(ping)"), "ready");
  EXPECT_EQ(idle.front().read_all(), "");
}

}  // namespace
}  // namespace ludex::test
