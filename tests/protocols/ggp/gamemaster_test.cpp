#include <fmt/format.h>
#include <gmock/gmock.h>

#include "protocols/ggp/epilog.h"
#include "tests/app/run_command.h"
#include "tests/support/ggp_server.h"

// The names in these headers are never looked up.
namespace ludex::test {
namespace {

using testing::AllOf;
using testing::EndsWith;
using testing::HasSubstr;
using testing::Not;
using testing::StartsWith;

constexpr const char* managers_site = "http://manager.invalid";

// The first role climbs twice and the second once. The last move is the only one that depends on the state.
constexpr std::string_view tower =
    "role(first),role(random),init(control(first)),init(floor(0)),"
    "legal(goUp(1)) :- floor(0) | floor(1),legal(goup(1)) :- floor(0),legal(ring-bell(\"a, b\",[x,-1])) :- "
    "floor(2),"
    "goUp(N) :: floor(F) & plus(F,N,G) ==> ~floor(F) & floor(G),"
    "goUp(N) :: floor(1) ==> ~control(first) & control(random),"
    "ring-bell(_,[x,_]) :: sees(first,bell),terminal :- sees(first,bell),goal(random,100)";

std::string relayed(const GgpServer& server, std::string_view message, std::string_view headers,
                    std::string_view method = "POST") {
  return server.exchange(fmt::format("{} /gamemaster HTTP/1.1\r\n{}\r\nContent-Length: {}\r\n\r\n{}", method,
                                     headers, message.size(), message));
}

class GamemasterRelay : public testing::Test {
 protected:
  [[nodiscard]] std::string ask(std::string_view message) const {
    return body_of(relayed(server, message, fmt::format("Origin: {}", managers_site)));
  }
  [[nodiscard]] std::string start(std::string_view role, std::string_view rules = tower) const {
    return ask(fmt::format("start(me,{},ruleset({}),60,60)", role, rules));
  }

  TemporaryFolder records;
  GgpServer server{{"--allow-origin", managers_site, "--record", records.path("")}};
};

TEST_F(GamemasterRelay, AnswersInItsOwnTurnsAndInTheSpellingReceived) {
  EXPECT_EQ(start("first"), "ready");
  EXPECT_THAT(ask("play(me,0)"), testing::AnyOf("goUp(1)", "goup(1)"));
  EXPECT_EQ(ask("play(me,0,goUp(1))"), "goUp(1)");
  EXPECT_EQ(ask("play(me,1,goUp(1))"), "");
  EXPECT_EQ(ask("stop(me,2,ring-bell(\"a, b\",[x,-1]))"), "done");
  ASSERT_TRUE(server.logs("saved as"));
  const Outcome replay =
      run({"replay", records.path("match-0001.hrf"), records.path("match-0001.moves"), "--json"});
  EXPECT_THAT(replay.out, AllOf(HasSubstr(R"("step":3)"), HasSubstr(R"("goals":{"first":0,"random_)")));
}

TEST_F(GamemasterRelay, TakesEachMoveOnceHoweverOftenItComes) {
  EXPECT_EQ(start("random"), "ready");
  for (const char* news : {"0", "0,goUp(1)", "0,goUp(1)", "1", "1,fly(away)", "7,goUp(1)"})
    EXPECT_EQ(ask(fmt::format("play(me,{})", news)), "") << news;
  EXPECT_EQ(ask("play(me,0,goUp(1),goUp(1))"), "ring-bell(\"a, b\",cons(x,cons(-1,nil)))");
  EXPECT_TRUE(server.logs("ignored fly(away), which is not a legal move"));
}

TEST_F(GamemasterRelay, APageMayStartAgainButNotTakeAnothersPlace) {
  EXPECT_EQ(start("first"), "ready");
  EXPECT_EQ(ask("ping(other)"), "busy");
  EXPECT_EQ(ask(fmt::format("start(other,first,ruleset({}),60,60)", tower)), "busy");
  EXPECT_EQ(ask("ping(me)"), "ready");
  EXPECT_EQ(start("random"), "ready");
  EXPECT_EQ(ask("abort(me)"), "aborted");
  EXPECT_EQ(ask("ping(other)"), "ready");
}

TEST_F(GamemasterRelay, RefusesIncludesAndWhateverElseIsNotEpilog) {
  const std::string include = fmt::format("include \"{}\"", records.write("more.gdl", "extra"));
  for (const std::string& sentence : {include, std::string("include grid"), std::string("when ~a :: b")})
    EXPECT_THAT(start("first", fmt::format("{},{}", tower, sentence)), HasSubstr("no includes")) << sentence;
  EXPECT_THAT(start("first", fmt::format("{},f(X) := X", tower)), HasSubstr("cannot read the sign"));
  EXPECT_THAT(start("third"), HasSubstr("no name third"));
  for (const char* message :
       {"", "dance()", "ping()", "start(me,first,rules(a),1,1)", "play(me)", "play(me,0,[a)"})
    EXPECT_THAT(ask(message), StartsWith("error: ")) << message;
}

TEST_F(GamemasterRelay, LogsARelationThatItDoesNotKnow) {
  EXPECT_EQ(start("first", fmt::format("{},terminal :- floor(F) & symless(F,0)", tower)), "ready");
  EXPECT_TRUE(server.logs("symless(F,0) is never defined"));
}

TEST(GamemasterOrigins, OnlyAnAllowedSiteIsHeard) {
  const GgpServer server({"--allow-origin", managers_site});
  const std::string origin = fmt::format("Origin: {}", managers_site);
  EXPECT_THAT(relayed(server, "", origin + "\r\nAccess-Control-Request-Private-Network: true", "OPTIONS"),
              AllOf(StartsWith("HTTP/1.0 200"), HasSubstr("Access-Control-Allow-" + origin),
                    HasSubstr("Access-Control-Allow-Private-Network: true")));
  for (const char* other :
       {"Origin: http://other.invalid", "Referer: http://manager.invalid/", "Accept: */*"}) {
    EXPECT_THAT(relayed(server, "ping(me)", other),
                AllOf(StartsWith("HTTP/1.0 403"), Not(HasSubstr("Access-Control"))))
        << other;
  }
  EXPECT_THAT(server.start("first", tower), StartsWith("error: "));
}

TEST(GamemasterOrigins, NullIsNeverHeard) {
  const GgpServer server({"--allow-origin", "null", "--allow-origin", "*"});
  EXPECT_THAT(relayed(server, "ping(me)", "Origin: http://other.invalid"), EndsWith("ready"));
  for (const char* headers : {"Origin: null", "Origin: file://",
                              "Host: localhost:1\r\nOrigin: http://localhost:1\r\nLudex-Opener: null"})
    EXPECT_THAT(relayed(server, "ping(me)", headers), StartsWith("HTTP/1.0 403")) << headers;
}

TEST(GamemasterOrigins, OnlyTheServersOwnWindowSpeaksForASite) {
  const GgpServer server({"--allow-origin", managers_site});
  const auto ping = [&](const char* host, const char* origin, const char* opener) {
    return relayed(server, "ping(me)",
                   fmt::format("Host: {}\r\nOrigin: {}\r\nLudex-Opener: {}", host, origin, opener));
  };
  const auto is_refused = StartsWith("HTTP/1.0 403");
  EXPECT_THAT(ping("127.0.0.1:1", "http://127.0.0.1:1", managers_site), EndsWith("ready"));
  EXPECT_THAT(ping("127.0.0.1:1", "http://127.0.0.1:1", "http://other.invalid"), is_refused);
  EXPECT_THAT(ping("127.0.0.1:1", "http://127.0.0.1:2", managers_site), is_refused);
  EXPECT_THAT(ping("other.invalid:1", "http://other.invalid:1", managers_site), is_refused);
}

TEST(EpilogTranslation, ReplacesOnlyTheNamesThatLudexWouldMisread) {
  const ggp::EpilogTranslation translation("a(X,X-1,X_1_1) :- bB & ~bb | c.d([]),does :: e ==> f(1.5,-2)");
  EXPECT_EQ(translation.rules(),
            "a(X,X_1_2,X_1_1) :- bB & ~bb_3 | c_d_4(nil).\ndoes_5 :: e ==> f(name_1_5_6,-2).\n");
  TermStore terms;
  for (const char* term : {"bB", "bb", "c.d(1.5,f(-2,does),77)"})
    EXPECT_EQ(translation.write(translation.read(term, terms), terms), term);
  for (const char* other : {"X", "bB & bb", "a(", "a(bb,)", ""})
    EXPECT_THROW(std::ignore = translation.read(other, terms), InputError) << other;
}

}  // namespace
}  // namespace ludex::test
