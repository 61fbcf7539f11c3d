#include <gmock/gmock.h>

#include <cmath>
#include <set>

#include "gdl/fingerprint.h"
#include "tests/support/files.h"
#include "tests/ui/scene/scenes.h"
#include "ui/scene/advised/display_check.h"

namespace ludex::test {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;

std::string walk() {
  return R"(include grid
role(me)
var piece(1..3, 1..1) : role
init(piece(1, 1, me))
phase play by me {
  legal(go(X + 1, 1)) :- piece(X, 1)
  go(X, Y) :: ~piece(_, _) & piece(X, Y) := me
}
terminal :- piece(3, 1)
goal(me, 100)
)";
}

// The advice starts on line 12.
std::vector<std::string> warnings_about(const std::string& advice) {
  const std::shared_ptr<const gdl::Program> program =
      load_with_library(walk() + "advice {\n" + advice + "\n}");
  gdl::Diagnostics diagnostics;
  scene::check_display(program, true, diagnostics);
  std::vector<std::string> warnings;
  for (const gdl::Diagnostic& found : diagnostics.all()) {
    const gdl::Location place = program->source->locate(found.span);
    warnings.push_back(fmt::format("{}:{} {}", place.line, place.column, found.message));
  }
  return warnings;
}

TEST(DisplayAdvice, LeavesTheFingerprintAlone) {
  const std::string advice = R"(advice {
    far(X) :- piece(X, Y) & step(X, Y, east, _, _)
    display(grid(3, 1, piece))  display(counter(far, X)) :- far(X)
  })";
  EXPECT_EQ(gdl::fingerprint(*load_with_library(walk() + advice)),
            gdl::fingerprint(*load_with_library(walk())));
}

TEST(DisplayAdvice, AWordIsNotTheVarOfThatName) {
  Viewed match(walk() + "advice { display(grid(3, 1))  display(piece(at(X, Y), red)) :- piece(X, Y) }");
  EXPECT_EQ(contents(match.open(0), "cell (at 1 1)"), "red");
  EXPECT_EQ(clicks_of(match.open(0), "go 2 1"), "cell (at 2 1)");
}

TEST(DisplayAdvice, WhatIsJustSoLastsOneStep) {
  Viewed match(walk() +
               "advice { display(grid(3, 1))  display(just(piece(at(X, Y), trail))) :- piece(X, Y) }");
  EXPECT_EQ(contents(match.open(), "cell (at 1 1)"), "");
  EXPECT_EQ(contents(match.play({"(go 2 1)"}).open(), "cell (at 1 1)"), "trail");
  EXPECT_EQ(contents(match.play({"(go 3 1)"}).open(), "cell (at 1 1)"), "");
}

TEST(DisplayAdvice, MistakesInTheTextHaveTheirPlace) {
  EXPECT_THAT(warnings_about("display(gird(3, 1))\ndisplay(cell(a, 1))\ndisplay(colour(me, gren))\n"
                             "display(pieces(peice))\ndisplay(counter(went, X)) :- does(me, go(X, _))"),
              ElementsAre("12:9 display has no word gird; did you mean grid?",
                          "13:9 cell has 2 arguments here; write cell(Cell) or cell(Cell, X, Y)",
                          "14:9 colour cannot be gren; did you mean green?",
                          "15:9 peice is not a var; did you mean piece?",
                          "16:9 this depends on the moves of a step, so it is drawn only inside just(...)"));
}

TEST(DisplayAdvice, MistakesThatShowInPlayHaveTheirPlace) {
  EXPECT_THAT(warnings_about("display(grid(2, 1))\ndisplay(piece(at(X, Y), me)) :- piece(X, Y)\n"
                             "display(zone(hand, you, 1))\ndisplay(click(me, go(2, 1), nowhere))"),
              ElementsAre("13:1 in piece(at(3, 1), me), at(3, 1) is not a cell or a zone",
                          "14:1 in zone(hand, you, 1), you is not a role", HasSubstr("15:1 in click(")));
}

TEST(DisplayAdvice, AMistakeLeavesTheRestOfTheScene) {
  const scene::Scene scene =
      Viewed(walk() + "advice { display(grid(3, 1, piece))  display(grid(0, 0)) }").open();
  EXPECT_EQ(contents(scene, "cell (at 1 1)"), "me");
  EXPECT_THAT(scene.note, HasSubstr("0 is not a whole number from 1 to 100"));
}

TEST(DisplayAdvice, AGraphIsLaidOutWithEvenLinksAndNoOverlap) {
  const scene::Board board = Viewed(bundled_text("poly_y.gdl")).open().boards.at(0);
  ASSERT_EQ(board.cells.size(), 106);
  const std::set<std::pair<std::size_t, std::size_t>> links(board.links.begin(), board.links.end());
  for (std::size_t b = 0; b < board.cells.size(); ++b) {
    for (std::size_t a = 0; a < b; ++a) {
      const double apart =
          std::hypot(board.cells[a].x - board.cells[b].x, board.cells[a].y - board.cells[b].y);
      EXPECT_GT(apart, links.contains({a, b}) ? 0.8 : 1.3);
      EXPECT_TRUE(apart < 1.3 || !links.contains({a, b}));
    }
  }
}

TEST(DisplayAdvice, ABackgammonMoveGoesFromPointToPoint) {
  Viewed match(bundled_text("backgammon.gdl"));
  const scene::Scene scene = match.play({"- - (start black 6 1)"}).open(1);
  EXPECT_EQ(contents(scene, "cell (point 12)"), "black*5");
  EXPECT_EQ(clicks_of(scene, "13/7"), "cell (point 12), cell (point 18)");
}

TEST(DisplayAdvice, ACarcassonneTileIsPreviewedAsItWouldLie) {
  Viewed match(bundled_text("carcassonne.gdl"));
  const scene::Scene scene = match.play({"- - (draw e)"}).open(0);
  const auto move = std::ranges::find(scene.moves, "place 0 1 2", &scene::SceneMove::label);
  ASSERT_NE(move, scene.moves.end());
  EXPECT_EQ(clicks_of(scene, move->label), "cell (at 0 1)");
  EXPECT_THAT(move->preview.value().regions, ElementsAre(scene::Region{false, "sand", "s"}));
}

TEST(DisplayAdvice, EveryBundledRulesetHasSomeAndItIsSound) {
  for (const auto& entry : std::filesystem::directory_iterator(rulesets_folder())) {
    if (entry.path().extension() != ".gdl") continue;
    const std::shared_ptr<const gdl::Program> program =
        load_with_library(bundled_text(entry.path().filename()));
    EXPECT_TRUE(program->defines(gdl::keyword::display)) << entry.path();
    gdl::Diagnostics diagnostics;
    scene::check_display(program, true, diagnostics);
    for (const gdl::Diagnostic& found : diagnostics.all()) ADD_FAILURE() << render(found, *program->source);
  }
}

}  // namespace
}  // namespace ludex::test
