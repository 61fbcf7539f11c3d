#include <gmock/gmock.h>

#include <set>

#include "tests/ui/web/visitor.h"

namespace ludex::test {
namespace {

using testing::HasSubstr;
using web::Json;

// All that the page can get while the first player of Kuhn poker is to open.
Json all_that_is_told(Visitor& visitor) {
  Json hint = visitor.act("hint");
  // A hint's figures differ with the seed.
  hint = hint.at("moves").size();
  return {visitor.act("show"),
          hint,
          visitor.act("beliefs", {{"role", 0}}),
          visitor.act("beliefs", {{"role", 1}}),
          visitor.act("why", {{"question", "call"}}),
          visitor.act("why", {{"question", "card(second)"}}),
          visitor.act("why", {{"question", "won(first)"}}),
          visitor.act("look", {{"role", 1}}),
          visitor.act("look", {{"role", nullptr}}),
          visitor.act("reveal"),
          visitor.act("save"),
          visitor.act("go", {{"step", 1}}),
          visitor.act("go", {{"step", 2}})};
}

TEST(WebSecrets, MatchesThatDifferOnlyInHiddenCardsGetTheSameReplies) {
  std::map<std::string, std::set<std::string>> replies;  // by the first player's card
  std::set<std::string> deals;
  for (std::uint64_t seed = 0; seed < 30; ++seed) {
    Visitor visitor(seed);
    visitor.start("0/kuhn_poker.gdl", {"human", "random"});
    visitor.go_on();
    const Json told = all_that_is_told(visitor);
    visitor.play("bet");
    visitor.go_on();
    const std::string saved = visitor.act("save")["text"];
    const std::size_t deal = saved.find("(deal first");
    replies[saved.substr(deal, 14)].insert(told.dump());
    deals.insert(saved.substr(deal, 34));
  }
  EXPECT_GT(deals.size(), replies.size());
  for (const auto& [card, different] : replies) EXPECT_EQ(different.size(), 1) << card;
}

TEST(WebSecrets, AnotherListLeavesNoTrace) {
  const auto first_turn = [](const std::string& list) {
    Visitor visitor;
    visitor.start("0/stratego.gdl", {"human", "random"}, {{"setups", {{"red", "balanced"}, {"blue", list}}}});
    Json now = visitor.go_on();
    while (now["step"] < 16) {
      visitor.play(now["scene"]["moves"][0]["move"]);
      now = visitor.go_on();
    }
    return now;
  };
  EXPECT_EQ(first_turn("fortress"), first_turn("raiders"));
}

TEST(WebSecrets, ThoughtsAndTheRecordWaitForTheEnd) {
  Visitor visitor;
  visitor.start("0/kuhn_poker.gdl", {"ismcts", "human"});
  Json now = visitor.go_on();
  EXPECT_THAT(now["thoughts"], testing::IsEmpty());
  EXPECT_EQ(visitor.act("save")["status"], 403);
  EXPECT_EQ(visitor.act("reveal")["status"], 403);
  while (now["over"] == false) {
    visitor.play(now["scene"]["moves"][0]["move"]);
    now = visitor.go_on();
  }
  EXPECT_THAT(now["thoughts"], testing::IsEmpty());
  EXPECT_EQ(visitor.act("reveal")["thoughts"].size(), 1);
}

TEST(WebSecrets, AFaultOfTheRulesDoesNotQuoteTheState) {
  Visitor visitor;
  visitor.folder.write("given/broken.gdl", R"(% The guess overflows.
    role(me)
    var secret : 0..9
    phase drawing by random { legal(draw(7))  draw(N) :: secret := N & goto(guessing) }
    phase guessing by me { legal(guess(1..2))  guess(_) :: secret += 70 }
    hide draw(_)
    terminal :- secret = 0
    goal(me, 0))");
  visitor.start("1/broken.gdl", {"human"});
  visitor.go_on();
  EXPECT_EQ(visitor.play("(guess 1)")["fault"],
            "the next step breaks the rules; reveal the match to see how");
  EXPECT_EQ(visitor.act("why", {{"question", "fault"}})["status"], 400);
  EXPECT_THAT(visitor.act("reveal")["fault"].get<std::string>(), HasSubstr("77"));
  const Json answer = visitor.act("why", {{"question", "fault"}}).at(0);
  EXPECT_EQ(answer["holds"], true);
  EXPECT_THAT(answer.dump(), HasSubstr("secret += 70"));
}

TEST(WebSecrets, BehindTheCurtainEveryDealGetsTheSameReplies) {
  std::set<std::string> replies;
  for (std::uint64_t seed = 0; seed < 8; ++seed) {
    Visitor visitor(seed);
    visitor.start("0/kuhn_poker.gdl", {"human", "human"});
    const Json dealt = visitor.go_on();
    EXPECT_EQ(dealt["nextViewer"], 0);
    EXPECT_THAT(visitor.act("look", {{"role", 0}})["log"].dump(), HasSubstr("First is dealt the"));
    const Json checked = visitor.play("check");
    EXPECT_EQ(checked["nextViewer"], 1);
    EXPECT_THAT(checked["log"], testing::IsEmpty());
    replies.insert(Json{dealt, checked, visitor.act("hint"), visitor.act("beliefs", {{"role", 0}}),
                        visitor.act("why", {{"question", "call"}}), visitor.act("go", {{"step", 1}}),
                        visitor.act("look", {{"role", 0}}), visitor.play("bet"), visitor.act("undo")}
                       .dump());
  }
  EXPECT_EQ(replies.size(), 1);
}

TEST(WebSecrets, OnlyThePersonWhoIsToMoveGetsTheScreen) {
  Visitor visitor;
  visitor.start("0/kuhn_poker.gdl", {"human", "human"});
  visitor.go_on();
  EXPECT_EQ(visitor.act("look", {{"role", 1}})["status"], 403);
  visitor.act("look", {{"role", 0}});
  visitor.play("check");
  EXPECT_EQ(visitor.act("look", {{"role", 1}})["viewer"], 1);
  EXPECT_EQ(visitor.act("go", {{"step", 2}})["viewer"], 1);
  EXPECT_EQ(visitor.act("look", {{"role", 0}})["status"], 403);
  visitor.act("go", {{"step", 3}});
  EXPECT_EQ(visitor.act("resume")["snapshot"]["curtain"], true);
  visitor.act("look", {{"role", 1}});
  visitor.play("check");
  EXPECT_EQ(visitor.go_on()["over"], true);
  EXPECT_EQ(visitor.act("look", {{"role", 0}})["viewer"], 0);
}

TEST(WebSecrets, AWatcherMaySeeEverythingOrOneRolesView) {
  Visitor visitor;
  visitor.start("0/kuhn_poker.gdl", {"random", "random"});
  visitor.go_on();
  const auto face_down = [](const Json& now) { return now["scene"]["zones"][1]["faceDown"]; };
  EXPECT_EQ(face_down(visitor.act("go", {{"step", 2}})), 0);
  EXPECT_EQ(face_down(visitor.act("look", {{"role", 0}})), 1);
  const Json beliefs = visitor.act("beliefs", {{"role", 0}});
  EXPECT_EQ(beliefs["guessed"], false);
  ASSERT_EQ(beliefs["places"].size(), 1);
  EXPECT_EQ(beliefs["places"][0]["chances"][1]["probability"], 0.5);
}

}  // namespace
}  // namespace ludex::test
