#include <gmock/gmock.h>

#include <regex>

#include "tests/support/files.h"
#include "tests/ui/scene/scenes.h"
#include "ui/scene/decisive.h"

namespace ludex::test {
namespace {

// Public games with their facts and moves renamed, so that only their structure can tell what they are.
class PublicBoards : public testing::Test {
 protected:
  void SetUp() override {
    if (!std::filesystem::exists(folder_)) GTEST_SKIP() << "needs " << folder_;
  }

  [[nodiscard]] std::string rules(const std::string& name) const {
    const std::string text(gdl::Source::read(folder_ / (name + ".kif")).text());
    return std::regex_replace(text, std::regex(R"(\((cell|adjacent|line|globalIndex)\s)"), "(my_$1 ");
  }

  static const scene::Cell& cell(const scene::Scene& scene, const std::string& name) {
    const std::vector<scene::Cell>& cells = scene.boards.at(0).cells;
    return cells.at(std::ranges::find(cells, name, &scene::Cell::name) - cells.begin());
  }

 private:
  std::filesystem::path folder_ = shared_folder() / "corpus/gdl";
};

TEST_F(PublicBoards, ChessIsChequeredHasChessmenAndTurnsForBlack) {
  Viewed match(rules("chess"));
  const scene::Scene white = match.open(0);
  EXPECT_EQ(cell(white, "a 1").shape, "dark");
  EXPECT_EQ(cell(white, "h 1").shape, "light");
  EXPECT_EQ(cell(white, "d 1").pieces.at(0).shape, "queen");
  EXPECT_EQ(cell(white, "d 1").pieces.at(0).colour, "white");
  EXPECT_EQ(cell(white, "b 8").pieces.at(0).name, "black knight");
  EXPECT_LT(cell(white, "a 1").y, cell(white, "a 8").y);
  const scene::Scene black = match.open(1);
  EXPECT_GT(cell(black, "a 1").y, cell(black, "a 8").y);
}

TEST_F(PublicBoards, DraughtsmenAreDiscsOnDarkSquaresInTheirMoversColours) {
  for (const auto& [name, colour] : {std::pair("checkers", "red"), std::pair("englishDraughts", "white")}) {
    const scene::Scene scene = Viewed(rules(name)).open(0);
    EXPECT_EQ(cell(scene, "b 1").shape, "dark") << name;
    const scene::Piece& man = cell(scene, "b 1").pieces.at(0);
    EXPECT_EQ(std::tuple(man.shape, man.label, man.colour), std::tuple("disc", "", colour)) << name;
  }
}

TEST_F(PublicBoards, HexHasHexagonsSidesAndAWinningChain) {
  Viewed match(rules("hex"));
  for (Random random(1); !match.history.position().terminal;) match.play_at_random(random);
  scene::Scene scene = match.open(0);
  const scene::Board& board = scene.boards.at(0);
  EXPECT_EQ(board.kind, scene::Board::Kind::hexes);
  const auto distance = [&](const char* a, const char* b) {
    return std::hypot(cell(scene, a).x - cell(scene, b).x, cell(scene, a).y - cell(scene, b).y);
  };
  EXPECT_NEAR(distance("b 1", "a 2"), 1, 0.01);
  EXPECT_GT(distance("a 1", "b 2"), 1.5);
  ASSERT_EQ(board.sides.size(), 4);
  EXPECT_EQ(board.sides[0].colour, "red");
  EXPECT_EQ(board.cells[board.sides[0].cells.back()].name, "a 9");
  match.painter.mark_the_end(scene);
  EXPECT_EQ(
      scene::evident_result(scene, *match.player.game->traits().program),
      std::string(match.history.position().goals[0] == 100 ? "Red" : "Blue") + " has joined its two sides.");
}

TEST_F(PublicBoards, QuadrantsLieWhereTheRulesPutThemAndAreClicked) {
  Viewed match(rules("pentago"));
  const scene::Scene scene = match.play({"(place 1 1 1) noop"}).open(0);
  EXPECT_EQ(std::pair(cell(scene, "3.1 1").x, cell(scene, "3.1 1").y), std::pair(0.0, 0.0));
  EXPECT_EQ(std::pair(cell(scene, "1.1 1").x, cell(scene, "1.1 1").y), std::pair(4.0, 4.0));
  EXPECT_EQ(contents(scene, "cell 0 1.1 1"), "red");
  EXPECT_THAT(clicks_of(scene, "rotate 2 clockwise"), testing::StartsWith("cell 0 2.1 1 | cell 0 2.1 2 | "));
}

TEST_F(PublicBoards, LinesBetweenDotsAreClicked) {
  Viewed match(rules("dotsAndBoxes"));
  match.play({"(draw 1 1 1 2) noop", "noop (draw 1 1 2 1)", "(draw 2 1 2 2) noop"});
  EXPECT_EQ(clicks_of(match.open(1), "draw 1 2 2 2"), "cell 1 2 to 2 2");
  const scene::Scene scene = match.play({"noop (draw 1 2 2 2)"}).open(1);
  EXPECT_EQ(contents(scene, "cell 1 1 to 1 2"), "line up");
  EXPECT_EQ(contents(scene, "cell box 1 1"), "o");
}

TEST(Styles, PiecesThatFallLieInHolesAndOtherGridsStayPlain) {
  const auto first_cell = [](const char* file) {
    return Viewed(bundled_text(file)).open(0).boards.at(0).cells.at(0);
  };
  EXPECT_EQ(first_cell("connect_four.kif").shape, "hole");
  EXPECT_EQ(first_cell("tic_tac_toe.kif").shape, "");
}

TEST(Styles, CellsNamedLikeE4LetterTheBoard) {
  const scene::Board board = Viewed(bundled_text("go.gdl")).open(0).boards.at(0);
  ASSERT_EQ(board.columns.size(), 9);
  EXPECT_EQ(board.columns.back().text, "j");
  EXPECT_EQ(board.columns.back().at, board.cells.back().x);
}

}  // namespace
}  // namespace ludex::test
