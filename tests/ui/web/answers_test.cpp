#include <gmock/gmock.h>

#include <sstream>

#include "tests/app/run_command.h"
#include "tests/support/games.h"
#include "tests/ui/web/visitor.h"

namespace ludex::test {
namespace {

using testing::HasSubstr;
using testing::StartsWith;
using web::Json;

Json saved_as(const std::string& text) { return {{"saved", {{"name", "a.moves"}, {"text", text}}}}; }

Json start_with(Visitor& visitor, const Json& rules, const std::vector<std::string>& seats) {
  visitor.opened = visitor.ask("start", {{"rules", rules}, {"seats", seats}, {"replaces", visitor.match}});
  visitor.match = visitor.opened.value("match", "");
  return visitor.opened.value("snapshot", visitor.opened);
}

std::string first_line_of_why(Visitor& visitor, const std::string& question) {
  const Json answers = visitor.act("why", {{"question", question}});
  return answers.is_array() ? answers[0]["text"] : answers["error"];
}

TEST(WebThoughts, MovesAreNamedAsWhereTheyWereMade) {
  Visitor visitor;
  visitor.folder.write("given/sticks.gdl", R"(role(me)  var pile : 0..3 = 3
    phase play by me { legal(take(N)) :- N in 1..2 & N <= pile  take(N) :: pile -= N }
    terminal :- pile = 0  goal(me, 100)
    name(take(N)) = "leave {pile - N}")");
  visitor.start("1/sticks.gdl", {"human"});
  visitor.play("(take 1)");
  const Json hint = visitor.act("hint");
  EXPECT_EQ(hint["label"], hint["move"] == "(take 1)" ? "leave 1" : "leave 0");
}

TEST(WebRecords, AnOpenedMatchHasItsOwnParametersAndPlayers) {
  Visitor visitor;
  Json rules = visitor.rules("0/hex.gdl");
  rules["parameters"] = {{"size", "3"}};
  start_with(visitor, rules, {"random", "flat"});
  const Json end = visitor.go_on();
  const std::string text = visitor.act("save")["text"];

  visitor.start("0/hex.gdl", {"human", "random"}, saved_as(text));
  EXPECT_EQ(visitor.opened["parameters"], rules["parameters"]);
  const Json now = visitor.act("go", {{"step", end["length"]}});
  EXPECT_EQ(now["roles"], end["roles"]);
  EXPECT_EQ(now["scene"]["boards"], end["scene"]["boards"]);
  EXPECT_EQ(visitor.act("save")["text"], text);

  const Json move = visitor.act("go", {{"step", 2}})["scene"]["moves"][0]["move"];
  const Json changed = visitor.act("play", {{"step", 2}, {"move", move}, {"dropLater", true}});
  EXPECT_EQ(changed["roles"][0]["player"], "random, then human");
}

TEST(WebRecords, LaterStepsAreDroppedOnlyOnRequest) {
  Visitor visitor;
  visitor.start("0/tic_tac_toe.gdl", {"human", "random"}, saved_as("((mark 1 1)) ((mark 2 2)) ((mark 3 3))"));
  visitor.act("go", {{"step", 1}});
  EXPECT_EQ(visitor.act("step", {{"step", 1}})["length"], 3);
  EXPECT_EQ(visitor.act("undo")["status"], 409);
  EXPECT_EQ(visitor.play("(mark 1 2)")["status"], 409);
  EXPECT_EQ(visitor.act("show")["length"], 3);
  EXPECT_EQ(visitor.act("undo", {{"dropLater", true}})["length"], 0);
}

TEST(WebRules, ADownloadIsTheWholeGame) {
  Visitor visitor;
  for (const std::string file : {"0/kuhn_poker.gdl", "0/magic.gdl"}) {
    visitor.restart_server();  // so that both matches have the first seed
    const Json expected = visitor.start(file, {"human", "random"})["scene"];
    const Json whole = visitor.ask("whole", {{"rules", visitor.rules(file)}})["text"];
    visitor.restart_server();
    const Json opened = start_with(visitor, {{"name", "copy.gdl"}, {"text", whole}}, {"human", "random"});
    EXPECT_EQ(opened.value("scene", opened), expected);
  }
}

TEST(WebRules, AFileIsInlinedOnceAndAnOpenedFileIncludesNone) {
  Visitor visitor;
  visitor.folder.write("given/a.gdl", "include \"b.gdl\" include \"main.gdl\"  a % no end of line");
  visitor.folder.write("given/b.gdl", "b");
  Json rules = {{"file", "1/main.gdl"}, {"text", "include \"a.gdl\" c include \"b.gdl\" include grid"}};
  visitor.folder.write("given/main.gdl", "");
  const gdl::Source whole("", visitor.ask("whole", {{"rules", rules}})["text"].get<std::string>());
  std::string sentences;
  std::istringstream lines{std::string(whole.text())};
  for (std::string line; std::getline(lines, line);) sentences += line.substr(0, line.find('%'));
  std::erase(sentences, ' ');
  EXPECT_EQ(sentences, "bacincludegrid");

  rules.erase("file");
  EXPECT_THAT(visitor.ask("check", {{"rules", rules}}).dump(), HasSubstr("cannot include others"));
}

TEST(WebRules, AnEditedParameterOverrulesAnEarlierSetting) {
  Visitor visitor;
  Json rules = {{"text",
                 "param most = 2  role(me)  var done  legal(say(1..most))  say(_) :: done\n"
                 "terminal :- done  goal(me, 100)"},
                {"parameters", {{"most", "5"}}}};
  const auto moves = [&] { return start_with(visitor, rules, {"human"}).at("scene")["moves"].size(); };
  EXPECT_EQ(moves(), 5);
  EXPECT_EQ(moves(), 5);
  EXPECT_THAT(visitor.ask("check", {{"rules", rules}}).dump(),
              HasSubstr("most is 5, as set on the Match tab"));
  rules["text"] = rules["text"].get<std::string>().replace(13, 1, "9");
  EXPECT_EQ(moves(), 9);
  EXPECT_EQ(visitor.opened["parameters"], Json::object());
}

TEST(WebRules, AVarThatIsTooLargeIsAnErrorAtItsLine) {
  const Json rules = {{"text",
                       "role(me)  var done  legal(go)  go :: done & huge(1, 1) := 1\n"
                       "var huge(1..100000, 1..100000) : 0..9 = 0\n"
                       "terminal :- done  goal(me, 100)"}};
  const Json checked = Visitor().ask("check", {{"rules", rules}});
  EXPECT_EQ(checked.at("game"), nullptr);
  EXPECT_THAT(checked.at("diagnostics").dump(), HasSubstr(R"("line":2)"));
}

TEST(WebRules, AnAbandonedRequestIsCancelledAndSpoilsNoOther) {
  Visitor visitor;
  visitor.start("0/tic_tac_toe.gdl", {"random", "random"});
  std::stop_source gone;
  gone.request_stop();
  const auto abandon = [&](const std::string& name, const Json& body) {
    return Json::parse(visitor.site->answer(Visitor::request(name, body), gone.get_token()).body);
  };
  const Json slow = {{"text",
                      "role(me)  var done  pair(1..900, 1..900)  legal(go) :- pair(1, 1)  go :: done\n"
                      "terminal :- done  goal(me, 100)"}};
  EXPECT_EQ(abandon("check", {{"rules", slow}})["error"], "that was interrupted");
  EXPECT_EQ(abandon("step", {{"match", visitor.match}, {"step", 0}})["length"], 0);
  EXPECT_EQ(visitor.act("step", {{"step", 0}})["length"], 1);
}

TEST(WebWhy, UnderstandsTheLabelsOfIllegalMoves) {
  Visitor visitor;
  const auto ask = [&](const std::string& file, const std::vector<std::string>& seats,
                       const std::string& question) {
    visitor.start(file, seats);
    return first_line_of_why(visitor, question);
  };
  EXPECT_THAT(ask("0/magic.gdl", {"human", "random"}, "play swamp"), StartsWith("play(lb) is not legal"));
  EXPECT_THAT(first_line_of_why(visitor, "Cast Wild Growth at north 1"),
              StartsWith("cast(ig, at(north, 1)) is"));
  EXPECT_THAT(ask("0/hearts.gdl", {"human", "random", "random", "random"}, "play K♠"),
              StartsWith("play(card(13, spades)) is not legal"));
  EXPECT_THAT(first_line_of_why(visitor, "pass(A♥)"), StartsWith("pass(card(14, hearts)) is not legal"));
  EXPECT_THAT(ask("0/backgammon.gdl", {"human", "random"}, "6/1"), StartsWith("move(6, 5) is not legal"));
  EXPECT_THAT(first_line_of_why(visitor, "move 6 5"), StartsWith("move(6, 5) is not legal"));
  EXPECT_THAT(ask("0/tic_tac_toe.gdl", {"human", "human"}, "mark(1, _)"), HasSubstr("as well as"));
  EXPECT_THAT(first_line_of_why(visitor, "goal x 50"), StartsWith("goal(x, 50)"));
}

TEST(WebWhy, StopsReasoningWhenItIsCancelled) {
  const Player coin(hidden_coin);
  const relational::Database rules(coin.game->traits().program);
  const MatchHistory history(*coin.machine, {});
  std::stop_source gone;
  const why::WhyRequest request{"terminal", {}, {}, {Clock::time_point::max(), gone.get_token()}};
  EXPECT_EQ(why::answer(request, rules, history).size(), 1);
  gone.request_stop();
  EXPECT_THROW(why::answer(request, rules, history), Cancelled);
}

TEST(WhyCommand, UnderstandsLabelsToo) {
  EXPECT_THAT(run({"why", "backgammon", "6/1"}).out, StartsWith("move(6, 5) is not legal"));
  EXPECT_THAT(run({"why", "tic_tac_toe", "mark 1 2"}).out, StartsWith("mark(1, 2) is legal"));
}

TEST(WebHint, ASearchThatWeighedNothingGivesNone) {
  Visitor visitor;
  visitor.start("0/hex.gdl", {"human", "human"});
  std::stop_source no_time;
  no_time.request_stop();
  const web::Request request = Visitor::request("hint", {{"match", visitor.match}});
  EXPECT_THAT(visitor.site->answer(request, no_time.get_token()).body, HasSubstr("There is no hint"));
}

}  // namespace
}  // namespace ludex::test
