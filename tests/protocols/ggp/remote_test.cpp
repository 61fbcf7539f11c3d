#include <fmt/format.h>
#include <gmock/gmock.h>

#include <thread>

#include "protocols/ggp/player/listener.h"
#include "protocols/ggp/remote/scrambler.h"
#include "tests/app/run_command.h"
#include "tests/support/ggp_server.h"

namespace ludex::test {
namespace {

using testing::AllOf;
using testing::ElementsAre;
using testing::EndsWith;
using testing::HasSubstr;
using testing::MatchesRegex;
using testing::Not;
using testing::StartsWith;

std::string remote_at(std::uint16_t port, std::string_view options = "") {
  return fmt::format("remote:host=127.0.0.1,port={},{}", port, options);
}

// Gives its replies in order, and then "done". It leaves a message unanswered for the reply "...", and
// gives "500" with that status.
class ScriptedPlayer {
 public:
  explicit ScriptedPlayer(std::vector<std::string> replies)
      : replies_(std::move(replies)),
        listener_(
            loop_, on_a_free_port(), [](const ggp::Event&) {},
            [this](std::string_view message, const ggp::Asker& asker) {
              const std::string reply = heard_.size() < replies_.size() ? replies_[heard_.size()] : "done";
              heard_.emplace_back(message);
              if (reply != "...")
                asker.respond(reply == "500" ? http::Status::internal_error : http::Status::ok, reply);
            }),
        thread_([this] { loop_.run(); }) {}
  ~ScriptedPlayer() { loop_.stop(); }

  [[nodiscard]] std::string agent(std::string_view options = "") const {
    return remote_at(listener_.port(), options);
  }

  std::vector<std::string> finish() {
    loop_.stop();
    thread_.join();
    return heard_;
  }

 private:
  static ggp::PlayerSettings on_a_free_port() {
    ggp::PlayerSettings settings{AgentSpec("random")};
    settings.port = 0;
    return settings;
  }

  std::vector<std::string> replies_;
  std::vector<std::string> heard_;
  http::EventLoop loop_;
  ggp::Listener listener_;
  std::jthread thread_;
};

constexpr std::string_view three_steps = R"(
  (role Me) (init (at 0)) (then 0 1) (then 1 2) (then 2 3) ; a comment (
  (<= (legal me (Go ?n)) (true (at ?n))) (<= (next (at ?m)) (true (at ?n)) (then ?n ?m))
  (<= terminal (true (at 3))) (goal me 100))";

class RemoteAgent : public testing::Test {
 protected:
  Outcome play(std::string_view rules, std::vector<std::string> arguments) {
    arguments.insert(arguments.begin(), {"match", folder.write("game.kif", rules), "--seed", "1"});
    return run(arguments);
  }

  TemporaryFolder folder;
};

TEST_F(RemoteAgent, SendsTheRulesTheClocksAndEachJointMove) {
  ScriptedPlayer player({"READY", "(GO 0)", " ( go  1 ) and more\r\n", "(go (2))"});
  const Outcome outcome =
      play(three_steps, {player.agent(), "--time", "1500ms", "--start-clock", "7s", "--json"});
  EXPECT_EQ(outcome.json()["agents"][0]["substituted"], 0);
  EXPECT_THAT(player.finish(),
              ElementsAre(AllOf(MatchesRegex("\\(START ludex[^ ]* me \\(\\(role me\\) \\(init.*"),
                                EndsWith("(goal me 100)) 7 2)"), Not(HasSubstr("comment"))),
                          AllOf(StartsWith("(PLAY ludex"), EndsWith(" NIL)")), EndsWith(" ((go 0)))"),
                          EndsWith(" ((go 1)))"), AllOf(StartsWith("(STOP ludex"), EndsWith(" ((go 2)))"))));
}

TEST_F(RemoteAgent, HasALateOrIllegalMoveReplacedAndCounted) {
  ScriptedPlayer player({"ready", "(go 9)", "...", "(go 2)"});
  const Outcome outcome = play(
      three_steps, {player.agent("play_clock=1s,grace=1ms"), "--record", folder.path("saved"), "--ggp-json"});
  EXPECT_THAT(outcome.out, HasSubstr("missed 2 moves"));
  EXPECT_THAT(folder.read("saved/match-0001.moves"),
              HasSubstr("; step 0: me gave the illegal move (go 9)\n; step 1: me was late\n((go 0))\n"));
  const Json record = Json::parse(folder.read("saved/match-0001.json"));
  EXPECT_EQ(record["errors"], Json::parse(R"json([[""], ["IL ( go 9 )"], ["TO"], [""]])json"));
  EXPECT_EQ(record["moves"][0][0], "( Go 0 )");
  EXPECT_EQ(record["startClock"], 10);
  EXPECT_EQ(record["isCompleted"], true);
  EXPECT_EQ(run({"replay", folder.path("game.kif"), folder.path("saved/match-0001.moves")}).status, 0);
}

TEST_F(RemoteAgent, SendsOnlyPerceptsInEitherForm) {
  ScriptedPlayer numbered({"ready", "idle", "look", "nil"});
  play(hidden_key, {numbered.agent()});
  EXPECT_THAT(numbered.finish(),
              ElementsAre(StartsWith("(START"), EndsWith(" 0 NIL NIL)"), EndsWith(" 1 idle ())"),
                          MatchesRegex(".* 2 look \\(\\(glint .\\)\\)\\)"),
                          MatchesRegex("\\(STOP .* 3 \\(open .\\) \\(\\)\\)")));
  ScriptedPlayer bare({"ready", "idle", "shrug", "quit"});
  play(hidden_key, {bare.agent("percepts=bare")});
  const auto nothing = MatchesRegex("[^ ]* [^ ]* \\(\\)\\)");
  EXPECT_THAT(bare.finish(), ElementsAre(StartsWith("(START"), EndsWith(" NIL)"), nothing, nothing, nothing));
}

TEST_F(RemoteAgent, SendsPerceptsIfTheRulesShowEveryMoveBySees) {
  ScriptedPlayer player({"ready", "(go 0)", "(go 1)", "(go 2)"});
  play(std::string(three_steps) + "(<= (sees ?p (made ?r ?m)) (role ?p) (does ?r ?m))", {player.agent()});
  EXPECT_THAT(player.finish().at(2), EndsWith(" 1 (go 0) ((made me (go 0))))"));
}

TEST_F(RemoteAgent, AbortsAMatchThatBreaksOff) {
  ScriptedPlayer player({"ready", "go"});
  const Outcome outcome = play(
      "(role r) (init a) (<= (legal r go) (true a)) (goal r 0) (<= terminal (true b))", {player.agent()});
  EXPECT_EQ(outcome.status, 1);
  EXPECT_THAT(player.finish().back(), StartsWith("(ABORT ludex"));
}

TEST_F(RemoteAgent, SaysWhyAMatchCannotStart) {
  std::string gone;
  {
    const ScriptedPlayer busy({"busy", "error: too large"});
    gone = busy.agent();
    EXPECT_THAT(play(three_steps, {busy.agent()}).err, HasSubstr("is busy with another match"));
    EXPECT_THAT(play(three_steps, {gone}).err, HasSubstr("refused the match with error: too large"));
  }
  const Outcome outcome = play(three_steps, {gone});
  EXPECT_EQ(outcome.status, 1);
  EXPECT_THAT(outcome.err, HasSubstr("cannot reach the player at 127.0.0.1 port"));
  EXPECT_EQ(play(three_steps, {gone + "grace=soon"}).status, 2);
}

TEST_F(RemoteAgent, IsAnErrorIfItNeverMakesAMove) {
  const std::vector<std::pair<std::vector<std::string>, std::string>> cases = {
      {{"500"}, "refused the match with HTTP status 500"},
      {{"ready", "500", "500", "500"}, "has made no legal move: HTTP status 500"},
      {{"<html>", "<html>", "<html>", "<html>"}, "has made no legal move: it answered '<html>'"},
      {{"", "", "", ""}, "has made no legal move: it answered ''"},
      {{"ready", "nil", "nil", "..."}, "has made no legal move: it did not answer in time"}};
  for (const auto& [replies, error] : cases) {
    const ScriptedPlayer player(replies);
    const Outcome outcome = play(three_steps, {player.agent(replies.back() == "..." ? "play_clock=1s" : "")});
    EXPECT_EQ(outcome.status, 1) << error;
    EXPECT_THAT(outcome.err, HasSubstr(error));
  }
}

TEST_F(RemoteAgent, IsGivenUpEarlyInALongMatch) {
  ScriptedPlayer player({"ready"});
  EXPECT_EQ(run({"match", "connect_four", player.agent(), "random"}).status, 1);
  const std::vector<std::string> heard = player.finish();
  EXPECT_EQ(heard.size(), 7U);
  EXPECT_THAT(heard.back(), StartsWith("(ABORT"));
}

TEST_F(RemoteAgent, TakesNeitherItsIdNorItsScramblingFromTheSeed) {
  const auto id_and_rules = [&] {
    ScriptedPlayer player({"busy"});
    play(three_steps, {player.agent("scramble=1")});
    const ggp::Message start = ggp::read_message(player.finish().at(0));
    return std::pair(start.match, start.start.rules);
  };
  const auto first = id_and_rules();
  const auto second = id_and_rules();
  EXPECT_NE(first.first, second.first);
  EXPECT_NE(first.second, second.second);
}

TEST_F(RemoteAgent, PlaysExportedAndScrambledGamesWithOurOwnServer) {
  const GgpServer server;
  const std::string state = folder.write("state", "(rung 3) (up left)");
  const std::vector<std::vector<std::string>> games = {
      {"tic_tac_toe"},
      {"kuhn_poker"},
      {"pig", "--set", "target=8"},
      {folder.write("ladder.kif", ladder), "--state", state}};
  for (const std::vector<std::string>& game : games) {
    for (const char* options : {"", "scramble=1,percepts=bare"}) {
      std::vector<std::string> arguments = {"match", game[0], remote_at(server.port(), options), "random"};
      arguments.insert(arguments.end(), game.begin() + 1, game.end());
      arguments.insert(arguments.end(), {"--games", "2", "--time", "60s", "--seed", "1", "--json"});
      const Outcome outcome = run(arguments);
      ASSERT_EQ(outcome.status, 0) << outcome.err;
      EXPECT_EQ(outcome.json()["agents"][0]["substituted"], 0) << game[0] << ' ' << options;
    }
  }
  EXPECT_THAT(server.log(), AllOf(Not(HasSubstr("ignored")), Not(HasSubstr("lost"))));
}

TEST(Scrambler, RenamesAllButKeywordsAndNumbersAndAlwaysAlike) {
  ggp::Scrambler scrambler(1);
  const std::string word = scrambler.scramble("cell");
  EXPECT_THAT(word, MatchesRegex("[a-z]{8}"));
  EXPECT_NE(scrambler.scramble("mark"), word);
  EXPECT_EQ(scrambler.scramble("(<= (sees random (CELL 10 ?cell)) (not (TRUE cell)))"),
            fmt::format("(<= (sees random ({0} 10 ?{0})) (not (true {0})))", word));
}

}  // namespace
}  // namespace ludex::test
