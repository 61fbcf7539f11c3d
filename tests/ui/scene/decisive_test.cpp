#include "ui/scene/decisive.h"

#include <fmt/format.h>
#include <gmock/gmock.h>

#include "tests/ui/scene/scenes.h"

namespace ludex::test {
namespace {

using testing::ElementsAre;
using testing::IsEmpty;

std::vector<std::string> deciding_cells(Viewed& match, scene::Scene scene) {
  EXPECT_TRUE(match.history.position().terminal);
  match.painter.mark_the_end(scene);
  std::vector<std::string> names;
  for (const scene::Cell& cell : scene.boards.at(0).cells) {
    if (cell.decides) names.push_back(cell.name);
  }
  return names;
}

// The two roles take turns, and the other has `idle`.
Viewed& alternate(Viewed& match, const std::vector<std::string>& moves, const std::string& idle = "-") {
  for (const std::string& move : moves) {
    const bool is_first = match.history.moves.size() % 2 == 0;
    match.play({fmt::format("{} {}", is_first ? move : idle, is_first ? idle : move)});
  }
  return match;
}

TEST(WinningLine, IsOnlyTheLineEvenOnAFullBoard) {
  const std::vector<std::string> moves = {"(mark 1 1)", "(mark 1 2)", "(mark 1 3)",
                                          "(mark 2 1)", "(mark 2 2)", "(mark 2 3)",
                                          "(mark 3 2)", "(mark 3 1)", "(mark 3 3)"};
  Viewed advised(bundled_text("tic_tac_toe.gdl"));
  EXPECT_THAT(deciding_cells(advised, alternate(advised, moves).open()),
              ElementsAre("at 1 1", "at 2 2", "at 3 3"));
  Viewed plain(bundled_text("tic_tac_toe.kif"));
  EXPECT_THAT(deciding_cells(plain, alternate(plain, moves, "noop").open()),
              ElementsAre("1 1", "2 2", "3 3"));
}

TEST(WinningLine, OfAChainLeavesOutItsBranches) {
  std::string rules = bundled_text("hex.gdl");
  rules.replace(rules.find("= 11"), 4, "= 4");
  Viewed match(rules);
  alternate(match, {"(place 2 1)", "(place 4 4)", "(place 2 2)", "(place 4 3)", "(place 3 2)", "(place 4 1)",
                    "(place 1 3)", "(place 3 4)", "(place 1 4)"});
  EXPECT_THAT(deciding_cells(match, match.open()), ElementsAre("a3", "a4", "b1", "b2"));
}

TEST(WinningLine, IsShownOnlyToThoseWhoKnowIt) {
  Viewed match(bundled_text("phantom_tic_tac_toe.gdl"));
  alternate(match, {"(mark 1 1)", "(mark 2 1)", "(mark 1 2)", "(mark 2 2)", "(mark 1 3)"});
  EXPECT_THAT(deciding_cells(match, match.seen_by(0)), ElementsAre("at 1 1", "at 1 2", "at 1 3"));
  EXPECT_THAT(deciding_cells(match, match.seen_by(1)), IsEmpty());
}

TEST(WinningLine, IsAbsentWhereNoLineEndsTheGame) {
  for (const char* file : {"breakthrough.gdl", "peg_solitaire.gdl", "reversi.gdl", "tron.gdl"}) {
    Viewed match(bundled_text(file));
    for (Random random(1); !match.history.position().terminal;) match.play_at_random(random);
    EXPECT_THAT(deciding_cells(match, match.open()), IsEmpty()) << file;
  }
}

}  // namespace
}  // namespace ludex::test
