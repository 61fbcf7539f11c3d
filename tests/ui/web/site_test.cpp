#include <gmock/gmock.h>

#include <future>
#include <thread>

#include "protocols/http/event_loop.h"
#include "tests/app/run_command.h"
#include "tests/ui/web/visitor.h"
#include "ui/web/server.h"

namespace ludex::test {
namespace {

using testing::HasSubstr;
using testing::StartsWith;

TEST(WebSite, APersonPlaysAnAgentAndTakesItBack) {
  Visitor visitor;
  EXPECT_EQ(visitor.start("0/tic_tac_toe.gdl", {"human", "mcts"})["scene"]["moves"].size(), 9);
  EXPECT_EQ(visitor.play("(mark 4 4)")["error"], "(mark 4 4) is not a legal move for x here");
  visitor.play("(mark 2 2)");
  const Json now = visitor.go_on();
  EXPECT_EQ(now["log"][0]["words"], "mark 2 2");
  EXPECT_EQ(now["thoughts"][0]["moves"].size(), 8);
  EXPECT_EQ(visitor.act("play", {{"step", 0}, {"move", now["scene"]["moves"][0]["move"]}})["status"], 409);
  EXPECT_EQ(visitor.act("undo")["length"], 0);
}

TEST(WebSite, AStepThatWasOvertakenChangesNothing) {
  Visitor visitor;
  visitor.start("0/tic_tac_toe.gdl", {"random", "random"});
  const Json length = visitor.go_on()["length"];
  visitor.act("go", {{"step", 1}});
  EXPECT_EQ(visitor.act("step", {{"step", 3}})["length"], length);
}

TEST(WebSite, ASavedMatchOpensAtItsStartAndABadOneNamesItsLine) {
  Visitor visitor;
  const auto open = [&](const std::string& text) {
    return visitor.start("0/tic_tac_toe.gdl", {"human", "human"},
                         {{"saved", {{"name", "a.moves"}, {"text", text}}}});
  };
  const Json now = open("((mark 1 1))\r\n((MARK 2 2))\r\n");
  EXPECT_EQ(now["step"], 0);
  EXPECT_EQ(now["length"], 2);
  EXPECT_THAT(open("((mark 1 1))\n((mark 1 1))\n")["error"].get<std::string>(), StartsWith("a.moves:2:"));
}

TEST(WebSite, DiagnosticsHaveTheirPlaceAndGoodRulesTheirSeats) {
  Visitor visitor;
  Json rules = visitor.rules("0/stratego.gdl");
  const Json game = visitor.ask("check", {{"rules", rules}})["game"];
  EXPECT_EQ(game["players"], Json({"red", "blue"}));
  EXPECT_THAT(game["agents"],
              testing::AllOf(testing::Contains("ismcts"), testing::Not(testing::Contains("mcts"))));
  EXPECT_THAT(game["lists"], testing::Contains("fortress"));

  rules["text"] = "% é\nadvice { display(gird(1, 1)) }\n" + rules["text"].get<std::string>();
  EXPECT_EQ(visitor.ask("check", {{"rules", rules}})["diagnostics"][0],
            Json({{"severity", "warning"},
                  {"line", 2},
                  {"column", 18},
                  {"length", 10},
                  {"message", "display has no word gird; did you mean grid?"}}));
}

TEST(WebSite, WhyFollowsTheStepOnTheTable) {
  Visitor visitor;
  visitor.start("0/tic_tac_toe.gdl", {"human", "human"});
  visitor.play("(mark 1 1)");
  EXPECT_EQ(visitor.act("why", {{"question", "mark(1, 1)"}})[0]["text"],
            "mark(1, 1) is not legal for o after 1 step");
  visitor.act("go", {{"step", 0}});
  EXPECT_EQ(visitor.act("why", {{"question", "mark(1, 1)"}})[0]["holds"], true);
}

TEST(WebSite, AnotherRequestCutsAnAgentsThinkingShort) {
  web::SiteSettings settings;
  settings.folders = {rulesets_folder()};
  settings.compiling.engine = Engine::relational;
  web::Site site(settings);
  const auto ask = [&](const std::string& name, const Json& body) {
    return Json::parse(site.answer(Visitor::request(name, body)).body);
  };
  const Json rules = {{"text", ask("read", {{"file", "0/hex.gdl"}})["text"]}};
  const Json match =
      ask("start", {{"rules", rules}, {"seats", {"flat", "human"}}, {"seconds", 600}})["match"];
  auto step = std::async(std::launch::async, [&] { return ask("step", {{"match", match}, {"step", 0}}); });
  while (step.wait_for(std::chrono::milliseconds(5)) != std::future_status::ready)
    ask("show", {{"match", match}});
  EXPECT_EQ(step.get()["length"], 0);
}

// Sends the bytes to a server of its own, and returns all that comes back.
std::string exchange(const std::string& bytes) {
  Visitor visitor;
  const web::PageServer server(0);
  const std::jthread serving([&](const std::stop_token& stop) {
    server.run(std::bind_front(&web::Site::answer, &visitor.site), stop);
  });
  http::EventLoop loop;
  std::unique_ptr<http::Stream> stream;
  std::string reply;
  const auto on_connection = [&](std::unique_ptr<http::Stream> connected) {
    stream = std::move(connected);
    stream->receive([&](std::string_view more) { reply += more; }, [&] { loop.stop(); });
    stream->send(bytes);
  };
  loop.connect("127.0.0.1", server.port(), on_connection, [&](const std::string&) { loop.stop(); });
  loop.run();
  return reply;
}

TEST(WebServer, SpeaksHttpAndForbidsForeignContent) {
  const std::string reply = exchange("GET /?x=1 HTTP/1.1\r\nHOST: localhost\r\n\r\n");
  EXPECT_THAT(reply, StartsWith("HTTP/1.1 200 OK\r\n"));
  EXPECT_THAT(reply, HasSubstr("default-src 'none'"));
  EXPECT_THAT(reply, testing::EndsWith("\r\n\r\n<p>the page"));
}

TEST(WebServer, RefusesWhatIsNotAFitRequest) {
  EXPECT_THAT(exchange("(info)\r\n\r\n"), StartsWith("HTTP/1.1 400"));
  EXPECT_THAT(exchange("POST /api/check HTTP/1.1\r\nContent-Length: 999999999\r\n\r\n"),
              StartsWith("HTTP/1.1 413"));
  EXPECT_THAT(exchange("GET / HTTP/1.1\r\nHost: localhost\r\nHost: other.invalid\r\n\r\n"),
              StartsWith("HTTP/1.1 403"));
}

TEST(WebCommand, SaysWhatIsWrongBeforeServing) {
  EXPECT_THAT(run({"web", "no_such_game"}).err, HasSubstr("there is no rule file or bundled ruleset"));
  EXPECT_EQ(run({"web", "--agent", "nobody"}).status, 2);
  EXPECT_EQ(run({"web", "--set", "size=3"}).err, "ludex: --set needs a GAME\n");
}

}  // namespace
}  // namespace ludex::test
