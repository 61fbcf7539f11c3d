#include <gmock/gmock.h>

#include <future>
#include <thread>

#include "tests/app/run_command.h"
#include "tests/ui/web/visitor.h"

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
  EXPECT_EQ(now["log"][0]["words"], "X marks 2, 2.");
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
                  {"file", ""},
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
  settings.token = Visitor::token;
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

TEST(WebCommand, SaysWhatIsWrongBeforeServing) {
  EXPECT_THAT(run({"web", "no_such_game"}).err, HasSubstr("there is no rule file or bundled ruleset"));
  EXPECT_EQ(run({"web", "--agent", "nobody"}).status, 2);
  EXPECT_EQ(run({"web", "--set", "size=3"}).err, "ludex: --set needs a GAME\n");
}

}  // namespace
}  // namespace ludex::test
