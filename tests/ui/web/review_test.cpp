#include <gmock/gmock.h>

#include "tests/ui/web/visitor.h"

namespace ludex::test {
namespace {

using web::Json;

Json whole_review(Visitor& visitor, int role) {
  Json review;
  do {
    review = visitor.act("review", {{"role", role}});
  } while (review.contains("moves") && review["moves"].size() < review["choices"]);
  return review;
}

void open_match(Visitor& visitor, const std::string& game, const std::string& moves) {
  const Json opened =
      visitor.start(game, {"human", "human"}, {{"saved", {{"name", "a.moves"}, {"text", moves}}}});
  ASSERT_EQ(opened.value("finished", false), true) << opened;
}

TEST(WebReview, FindsTheMoveThatLostAndABetterOne) {
  Visitor visitor;
  visitor.settings.control.iterations = 50'000;
  visitor.restart_server();
  // Only the centre answers a corner.
  open_match(visitor, "0/tic_tac_toe.gdl",
             "((mark 1 1)) ((mark 1 2)) ((mark 2 2)) ((mark 3 3)) ((mark 2 1)) ((mark 2 3)) ((mark 3 1))");
  EXPECT_EQ(visitor.act("review", {{"role", 1}, {"thinks", false}}),
            Json({{"choices", 3}, {"moves", Json::array()}}));
  const Json moves = whole_review(visitor, 1).at("moves");
  EXPECT_EQ(moves[0]["step"], 1);
  EXPECT_EQ(moves[0]["best"]["move"], "(mark 2 2)");
  EXPECT_EQ(moves[0]["best"]["clicks"].size(), 1);
  EXPECT_EQ(moves[0]["bestValue"], 50);
  EXPECT_EQ(moves[0]["playedValue"], 0);
  EXPECT_EQ(moves[0]["proved"], true);
  EXPECT_EQ(moves[1]["bestValue"], moves[1]["playedValue"]);
  EXPECT_EQ(visitor.act("show")["step"], 0);
}

TEST(WebReview, AHiddenMoveIsJudgedByWhatItsPlayerKnew) {
  Visitor visitor;
  visitor.folder.write("given/guess.gdl", R"(role(ann)  role(bob)
var coin : {heads, tails}  var call : {heads, tails}
phase toss by random { legal(land(heads)) weight 3  legal(land(tails))  land(S) :: coin := S & goto(guess) }
hide land(_)
phase guess by ann { legal(say({heads, tails}))  say(S) :: call := S }
terminal :- call = _
goal(ann, 100) :- call = coin  goal(ann, 0) :- call != coin  goal(bob, 50))");
  visitor.settings.control.iterations = 2000;
  visitor.restart_server();
  // Tails was the worse guess, even where it won.
  open_match(visitor, "1/guess.gdl", "((land tails)) ((say tails))");
  const Json lucky = whole_review(visitor, 0);
  const Json& move = lucky.at("moves").at(0);
  EXPECT_EQ(move["best"]["move"], "(say heads)");
  EXPECT_NEAR(move["bestValue"].get<double>(), 75, 10);
  EXPECT_NEAR(move["playedValue"].get<double>(), 25, 10);
  open_match(visitor, "1/guess.gdl", "((land heads)) ((say tails))");
  EXPECT_EQ(whole_review(visitor, 0), lucky);
}

TEST(WebReview, AViewerGetsOnlyTheirOwnUntilTheMatchIsRevealed) {
  Visitor visitor;
  visitor.start("0/kuhn_poker.gdl", {"human", "random"});
  Json now = visitor.go_on();
  EXPECT_EQ(whole_review(visitor, 0)["status"], 400);
  while (now["over"] == false) {
    visitor.play(now["scene"]["moves"][0]["move"]);
    now = visitor.go_on();
  }
  EXPECT_GE(whole_review(visitor, 0).at("moves").size(), 1);
  EXPECT_EQ(whole_review(visitor, 1)["status"], 403);
  visitor.act("reveal");
  EXPECT_EQ(whole_review(visitor, 1).at("moves").size(), 1);
  visitor.act("look", {{"role", 0}});
  EXPECT_EQ(whole_review(visitor, 1)["status"], 403);
  for (const int role : {-1, 2, 99}) EXPECT_EQ(whole_review(visitor, role)["status"], 400);
}

}  // namespace
}  // namespace ludex::test
