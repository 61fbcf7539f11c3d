#include <fmt/format.h>
#include <gmock/gmock.h>

#include "tests/app/run_command.h"
#include "tests/support/ggp_server.h"

namespace ludex::test {
namespace {

using testing::AllOf;
using testing::AnyOf;
using testing::ElementsAre;
using testing::EndsWith;
using testing::HasSubstr;
using testing::StartsWith;

const auto any_climb = [] { return AnyOf("(climbBy 1)", "(climbBy 2)"); };

TEST(GgpServer, AnswersInfoPingAndPreviewByWhetherItIsBusy) {
  const GgpServer server({"--name", "Tester"});
  const std::string preview = fmt::format("(PREVIEW ({}) 5)", ladder);
  EXPECT_EQ(server.ask("( INFO )"), "((name Tester) (status available) (species ludex))");
  EXPECT_THAT(server.ask(""), HasSubstr("available"));
  EXPECT_EQ(server.ask("(ping)"), "ready");
  EXPECT_EQ(server.ask(preview), "ready");
  EXPECT_EQ(server.start("right", ladder), "ready");
  EXPECT_THAT(server.ask("(info)"), HasSubstr("(status busy)"));
  EXPECT_EQ(server.ask("(PING)"), "busy");
  EXPECT_EQ(server.ask(preview), "busy");
}

TEST(GgpServer, AnswersGetAndOptionsForBrowsers) {
  const GgpServer server({"--allow-origin", "*"});
  EXPECT_EQ(body_of(server.exchange("GET /%28+PING+%29 HTTP/1.0\r\n\r\n\r\n")), "ready");
  EXPECT_THAT(server.exchange("OPTIONS / HTTP/1.1\r\nOrigin: null\r\n\r\n"),
              AllOf(StartsWith("HTTP/1.0 200 OK\r\n"), HasSubstr("Access-Control-Allow-Origin: null\r\n"),
                    HasSubstr("Content-Length: 0\r\n"), EndsWith("\r\n\r\n")));
}

TEST(GgpServer, ReadsAnyLetterCaseAndRepliesInTheSpellingReceived) {
  const GgpServer server;
  EXPECT_EQ(server.start("LEFT", ladder), "ready");
  EXPECT_THAT(server.ask("(Play m Nil)"), any_climb());
  EXPECT_EQ(server.ask("(PLAY m ((CLIMBBY 2) REST))"), "Rest");
  EXPECT_EQ(server.ask("( play m (rest ( climbby 2 ) ) )"), "(climbBy 1)");
  EXPECT_EQ(server.ask("(stop m ((climbBy 1) Rest))"), "done");
  EXPECT_TRUE(server.logs("3 steps, goal 100 for left, goal 0 for right"));
}

TEST(GgpServer, KeepsOddSpellingsOfMoves) {
  const GgpServer server;
  for (const std::string move : {"(Wait)", "(caf\xC3\xA9 007)", "caf\xE9"}) {
    EXPECT_EQ(server.start("r", "(role r) (init (WAIT x)) (legal r " + move +
                                    ") (next over) (<= terminal (true over)) (goal r 0)"),
              "ready");
    EXPECT_EQ(server.ask("(play m nil)"), move);
    EXPECT_EQ(server.ask("(stop m anything)"), "done");
  }
}

TEST(GgpServer, PlaysWellWithARealAgent) {
  const GgpServer server({"--agent", "mcts"});
  EXPECT_EQ(server.start("Left", ladder, "0.3 1"), "ready");
  EXPECT_EQ(server.ask("(play m nil)"), "(climbBy 2)");
}

TEST(GgpServer, GivesTheAgentHalfOfItsMemoryUnlessThatHasItsOwnSetting) {
  for (const auto& [agent, note] : {std::pair("auto", "memory=512"), {"auto:memory=800", ",memory=800"}}) {
    const GgpServer server({"--agent", agent, "--memory", "1024", "--engine", "relational"});
    EXPECT_EQ(server.start("Left", ladder), "ready");
    EXPECT_EQ(server.ask("(play m nil)"), "(climbBy 2)");
    EXPECT_TRUE(server.logs(note)) << server.log();
  }
}

TEST(GgpServer, FollowsASubstitutedMove) {
  const GgpServer server({"--agent", "rogue"});
  EXPECT_EQ(server.start("Left", ladder), "ready");
  EXPECT_EQ(server.ask("(play m nil)"), "(climbBy 2)");
  EXPECT_EQ(server.ask("(play m ((climbBy 1) Rest))"), "Rest");
  // From rung 4, where its own move would have led, only one step would be legal.
  EXPECT_EQ(server.ask("(play m (Rest (climbBy 2)))"), "(climbBy 2)");
  EXPECT_TRUE(server.logs("the manager played (climbBy 1) in place of (climbBy 2)"));
}

TEST(GgpServer, StaysInStepThroughRepeatedSenselessAndLostMessages) {
  const GgpServer server;
  EXPECT_EQ(server.start("right", ladder), "ready");
  for (const char* news : {"nil", "nil", "(one)", "(no sense)", "(?x ())"})
    EXPECT_EQ(server.ask(fmt::format("(play m {})", news)), "Rest") << news;
  EXPECT_THAT(server.ask("(play m ((climbBy 1) Rest))"), any_climb());
  EXPECT_THAT(server.ask("(play m ((climbBy 1) Rest))"), any_climb());
  // Had the lost move been two rungs, the match would be over.
  EXPECT_EQ(server.ask("(play m ((climbBy 2) Rest))"), "(climbBy 1)");
  EXPECT_TRUE(server.logs("a message seems to have been lost"));
}

TEST(GgpServer, IsBusyToAnotherMatchButStartsTheSameOneAgain) {
  const GgpServer server;
  EXPECT_EQ(server.ask("(play m nil)"), "busy");
  EXPECT_EQ(server.start("right", ladder), "ready");
  EXPECT_EQ(server.ask(fmt::format("(start other Left ({}) 60 60)", ladder)), "busy");
  EXPECT_EQ(server.start("Left", ladder), "busy");
  for (const char* message : {"(play M nil)", "(stop other nil)", "(abort other)"})
    EXPECT_EQ(server.ask(message), "busy");
  EXPECT_THAT(server.ask("(play m ((climbBy 1) Rest))"), any_climb());
  EXPECT_EQ(server.start("right", ladder), "ready");
  EXPECT_EQ(server.ask("(play m nil)"), "Rest");
}

TEST(GgpServer, AnswersInfoAndAbortDuringASearch) {
  const GgpServer server({"--agent", "rogue:does=wait"});
  EXPECT_EQ(server.start("Left", ladder, "60 600"), "ready");
  const Connection play(server.port());
  play.send(post("(play m nil)"));
  EXPECT_THAT(server.ask("(info)"), HasSubstr("busy"));
  EXPECT_EQ(server.ask("(abort m)"), "aborted");
  EXPECT_THAT(play.read_all(), StartsWith("HTTP/1.0 200"));
  EXPECT_THAT(server.ask("(info)"), HasSubstr("available"));
}

TEST(GgpServer, TakesTheNextPlayWhileStillOnTheLast) {
  const GgpServer server({"--agent", "rogue:does=wait"});
  EXPECT_EQ(server.start("Left", ladder, "60 600"), "ready");
  const Connection play(server.port());
  play.send(post("(play m nil)"));
  EXPECT_THAT(server.ask("(info)"), HasSubstr("busy"));
  EXPECT_EQ(server.ask("(play m ((climbBy 1) Rest))"), "Rest");
  EXPECT_THAT(play.read_all(), StartsWith("HTTP/1.0 200"));
}

TEST(GgpServer, PlaysOnAfterItsManagerWasSilent) {
  const GgpServer server({"--idle-timeout", "10ms"});
  EXPECT_EQ(server.start("Left", ladder, "0.1 60"), "ready");
  EXPECT_TRUE(server.logs("the manager has gone silent"));
  EXPECT_THAT(server.ask("(info)"), HasSubstr("available"));
  EXPECT_EQ(server.ask("(play other nil)"), "busy");
  EXPECT_THAT(server.ask("(play m nil)"), any_climb());
  EXPECT_THAT(server.ask("(info)"), HasSubstr("busy"));
  EXPECT_EQ(server.ask("(play m ((climbBy 1) Rest))"), "Rest");
}

TEST(GgpServer, GivesUpASilentMatchForANewOne) {
  const GgpServer server({"--idle-timeout", "10ms"});
  EXPECT_EQ(server.start("Left", ladder, "0.1 60"), "ready");
  EXPECT_TRUE(server.logs("the manager has gone silent"));
  EXPECT_EQ(server.ask(fmt::format("(start other right ({}) 60 60)", ladder)), "ready");
  EXPECT_EQ(server.ask("(play m nil)"), "busy");
  EXPECT_EQ(server.ask("(play other nil)"), "Rest");
}

TEST(GgpServer, MovesToTheCircuitInMidMatch) {
  TemporaryFolder folder;
  const GgpServer server({"--agent", "rogue:does=count,go=" + folder.path("go")});
  EXPECT_EQ(server.start("r",
                         "(role r) (legal r a) (legal r b) (legal r c) (goal r 0) (<= terminal (true over))"
                         "(<= (next over) (does r c))",
                         "0.05 60"),
            "ready");
  EXPECT_EQ(server.ask("(play m nil)"), "a");
  EXPECT_EQ(server.ask("(play m (a))"), "b");
  EXPECT_TRUE(server.logs("7 playouts, 0 nodes, relational engine, value 62.5"));
  folder.write("go", "");
  EXPECT_TRUE(server.logs("the circuit is ready"));
  EXPECT_EQ(server.ask("(play m (b))"), "c");
  EXPECT_TRUE(server.logs(R"("engine":"circuit")"));
}

TEST(GgpServer, SavesARecordThatReplayReads) {
  const TemporaryFolder folder;
  const GgpServer server({"--record", folder.path("saved"), "--ggp-json"});
  EXPECT_EQ(server.start("right", ladder, "60 30"), "ready");
  EXPECT_THAT(server.ask("(play m ((climbBy 2) Rest))"), any_climb());
  EXPECT_EQ(server.ask("(play m (Rest (climbBy 1)))"), "Rest");
  EXPECT_EQ(server.ask("(stop m ((climbBy 2) Rest))"), "done");
  ASSERT_TRUE(server.logs("saved as"));

  const Outcome replayed =
      run({"replay", folder.path("saved/match-0001.kif"), folder.path("saved/match-0001.moves"), "--json"});
  EXPECT_EQ(replayed.json_lines().at(3)["goals"], Json({{"left", 100}, {"right", 0}}));
  const Json record = Json::parse(folder.read("saved/match-0001.json"));
  EXPECT_EQ(record["matchId"], "m");
  EXPECT_EQ(record["playClock"], 30);
  EXPECT_THAT(record["moves"][0], ElementsAre("( climbBy 2 )", "Rest"));
  EXPECT_EQ(record["states"][3], "( ( rung 5 ) ( up right ) )");
  EXPECT_THAT(record["goalValues"], ElementsAre(100, 0));
  EXPECT_EQ(record["stateTimes"].size(), 4U);
}

TEST(GgpServer, SavesTheMatchInPlayWhenToldToStop) {
  for (const int signal : {SIGINT, SIGTERM}) {
    const TemporaryFolder folder;
    GgpServer server({"--record", folder.path("saved"), "--ggp-json"});
    EXPECT_EQ(server.start("Left", ladder), "ready");
    EXPECT_EQ(server.ask("(play m ((climbBy 2) Rest))"), "Rest");
    EXPECT_EQ(server.stop(signal), 0);
    EXPECT_THAT(folder.read("saved/match-0001.moves"), EndsWith("((climbby 2) rest)\n"));
    EXPECT_EQ(Json::parse(folder.read("saved/match-0001.json"))["isAborted"], true);
  }
}

TEST(GgpServer, ReportsWrongUsageAndATakenPort) {
  const GgpServer server;
  const Outcome taken = run({"serve", "--port", std::to_string(server.port())});
  EXPECT_EQ(taken.status, 1);
  EXPECT_THAT(taken.err, HasSubstr("Address already in use"));
  EXPECT_EQ(run({"serve", "--agent", "nobody"}).status, 2);
  EXPECT_EQ(run({"serve", "--agent", "remote"}).status, 2);
  EXPECT_EQ(run({"serve", "--name", "two words"}).status, 2);
  EXPECT_EQ(run({"serve", "--ggp-json"}).status, 2);
}

}  // namespace
}  // namespace ludex::test
